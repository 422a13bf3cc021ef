#!/usr/bin/env bash
# Stands before the compiler, or for smeltcc, in a build that pip runs. It hands over the object that
# $REUSED_BUILD has made of the same source, since compiling all again takes many minutes.
set -euo pipefail
for word in "$@"; do
  if [ "${previous:-}" = -o ]; then output=$word; fi
  previous=$word
done
top=$PWD
while [ ! -f "$top/CMakeCache.txt" ] && [ "$top" != / ]; do top=$(dirname "$top"); done
relative=${output#"$top"/}
case $relative in
  *.pch) : >"$output" ;;
  src/loader/* | */smelt_nvrtc_loader.dir/*) exec "$@" ;; # These name their build folder.
  src/* | python/*) cp "$REUSED_BUILD/$relative" "$output" ;;
  *) exec "$@" ;;
esac
