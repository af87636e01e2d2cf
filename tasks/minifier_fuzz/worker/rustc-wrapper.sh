#!/bin/sh
# Stable cargo has no flags for single packages, so this adds LLVM's coverage hooks to those
# that the profile gives debug information.
case " $* " in
*" debuginfo=1 "*)
  exec "$@" -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-prune-blocks=0 \
    -Cllvm-args=-sanitizer-coverage-trace-pc-guard \
    -Cllvm-args=-sanitizer-coverage-pc-table
  ;;
esac
exec "$@"
