#!/bin/sh
# Cargo cannot be told to read a crate from elsewhere, so this gives rustc the copy that has
# switches, if there is one beside this script.
copy=$(dirname "$0")/switched/$CARGO_PKG_NAME/src/lib.rs
[ -f "$copy" ] || exec "$@"
for argument; do
  shift
  case $argument in */lib.rs) argument=$copy ;; esac
  set -- "$@" "$argument"
done
case " $* " in *" --cap-lints "*) exec "$@" ;; esac
exec "$@" --cap-lints allow
