# A nightly campaign in four shards. Copy this to .github/workflows/ in a clone of minifier_fuzz.
# The run fails on a finding that findings/ does not mark as known.
name: Nightly fuzzing

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      minifier: ${{ steps.release.outputs.minifier }}
    steps:
      - uses: actions/checkout@v6
      - run: cargo build --release --locked
      - uses: actions/upload-artifact@v7
        with:
          name: binary
          path: target/release/minifier_fuzz
          retention-days: 2
      - id: release
        name: Choose one release for all shards. Rolldown has the newest oxc
        run: echo "minifier=rolldown@$(npm view rolldown version)" >> "$GITHUB_OUTPUT"

  fuzz:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: binary
      - name: Fuzz, from a new first seed each night
        env:
          MINIFIER: ${{ needs.build.outputs.minifier }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Status 1 means findings, and only the merge job knows which of them are new.
        run: |
          chmod +x minifier_fuzz
          ./minifier_fuzz --minifier "$MINIFIER" --mangle --time 45m --shard "$SHARD" \
            --seed "$((GITHUB_RUN_NUMBER * 1000000000))" --out results || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: results
          overwrite: true

  merge:
    needs: [build, fuzz]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: artifacts
      - name: Merge into the known findings
        run: |
          chmod +x artifacts/binary/minifier_fuzz
          artifacts/binary/minifier_fuzz merge artifacts/shard-* --out findings
      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: |
          artifacts/binary/minifier_fuzz report findings
          head -c 1000000 findings/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: findings
          path: findings
          overwrite: true
