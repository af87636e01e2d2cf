# Fails a pull request that breaks a program which its base gets right. Copy this to
# .github/workflows/ in oxc's repository, and set MINIFIER_FUZZ_GIT below to the address of your
# clone of minifier_fuzz. For another minifier, build both folders before the last steps and change
# MINIFIER.
name: Fuzz against the base

on:
  pull_request:
  # A pull request can read only its own caches and those of its base, so the base makes one.
  push:
    branches: [main]
    paths: [Cargo.lock, rust-toolchain.toml]

permissions:
  contents: read

concurrency:
  group: fuzz-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  MINIFIER: oxc
  # Written out, since a pull request from a fork gets no repository variables.
  MINIFIER_FUZZ_GIT: https://github.com/OWNER/minifier_fuzz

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
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/minifier_fuzz
          key: minifier-fuzz-${{ hashFiles('head/Cargo.lock', 'head/rust-toolchain.toml') }}
      - name: Install minifier_fuzz
        run: cargo install --locked --git "$MINIFIER_FUZZ_GIT" minifier_fuzz
      - name: Compare the head with the base
        run: |
          minifier_fuzz diff "$MINIFIER@./base" "$MINIFIER@./head" --mangle --time 5m \
            --seed "$((GITHUB_RUN_NUMBER * 1000000000))" --out results
      # The plain cache action saves nothing from a job that fails.
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
        with:
          path: ~/.cache/minifier_fuzz
          key: ${{ steps.cache.outputs.cache-primary-key }}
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
