# Builds the binary for each platform, packs the npm tarballs, and installs them on each platform.
# A tag attaches them to a draft release. Nothing is sent to npm.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy: &platforms
      matrix:
        include:
          # A binary needs a glibc at least as new as the one it was built with.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --release --locked
        env:
          CARGO_PROFILE_RELEASE_STRIP: symbols
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.platform }}
          path: target/release/minifier_fuzz
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: binary-*
      - run: |
          binaries=()
          for folder in binary-*; do binaries+=("${folder#binary-}=$folder/minifier_fuzz"); done
          scripts/npm-pack tarballs "${binaries[@]}"
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test -f "tarballs/minifier-fuzz-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v7
        with:
          name: tarballs
          path: tarballs

  try:
    needs: pack
    strategy: *platforms
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/download-artifact@v8
        with:
          name: tarballs
      - run: |
          echo '{}' > package.json
          npm install --offline ./minifier-fuzz-[0-9]*.tgz ./minifier-fuzz-"$PLATFORM"-*.tgz
          echo 'console.log(1 + 1);' > right.js
          npx --no -- minifier-fuzz check right.js
        env:
          PLATFORM: ${{ matrix.platform }}

  draft:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: tarballs
      - run: gh release create "$GITHUB_REF_NAME" ./*.tgz --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
