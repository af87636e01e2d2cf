# Fails a pull request that breaks a program which its base gets right. Copy this to
# .github/workflows/ in oxc's repository, and set the repository variable MINIFIER_FUZZ_GIT to the
# address of your clone of minifier_fuzz. For another minifier, build both folders before the last
# steps and change MINIFIER.
name: Fuzz against the base

on: pull_request

permissions:
  contents: read

concurrency:
  group: fuzz-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  MINIFIER: oxc

jobs:
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # The pull request as it would be merged, so that its first parent is the base.
      - uses: actions/checkout@v6
        with:
          path: head
          fetch-depth: 2
          persist-credentials: false
      - run: git -C head worktree add ../base HEAD^1
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/cache@v5
        with:
          path: ~/.cache/minifier_fuzz
          key: minifier-fuzz-${{ hashFiles('head/Cargo.lock', 'head/rust-toolchain.toml') }}
      - name: Install minifier_fuzz
        env:
          SOURCE: ${{ vars.MINIFIER_FUZZ_GIT }}
        run: cargo install --locked --git "$SOURCE" minifier_fuzz
      - name: Compare the head with the base
        run: |
          minifier_fuzz diff "$MINIFIER@./base" "$MINIFIER@./head" --mangle --time 5m \
            --seed "$((GITHUB_RUN_NUMBER * 1000000000))" --out results
      - name: Write the job summary
        if: ${{ failure() && hashFiles('results/*/finding.json') != '' }}
        run: |
          minifier_fuzz report results
          head -c 1000000 results/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ failure() }}
        with:
          name: findings
          path: results
          if-no-files-found: ignore
