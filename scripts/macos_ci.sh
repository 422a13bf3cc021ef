#!/usr/bin/env bash
# The checks that only a Mac can make, on a toolkit that is built. The macOS workflow runs each.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
bin=$root/build/bin

usage() {
  cat >&2 <<'END'
Usage: scripts/macos_ci.sh STEP

  shaders [FILE.cu...]   Compile each emitted shader with Apple's compiler (needs Xcode).
                         By default, those of tests/cases and of the dam break
  selftest BACKEND [OPTION...]
                         Run the self-test on metal, with the validation layer, on vulkan or on cpu
END
  exit 2
}

require_metal_compiler() {
  # Since Xcode 26 it is a download of its own.
  xcrun -sdk macosx metal --version >&2 && return
  xcodebuild -downloadComponent MetalToolchain >&2
  xcrun --kill-cache
  xcrun -sdk macosx metal --version >&2
}

# emit_shaders SOURCE FOLDER
emit_shaders() {
  mkdir -p "$2"
  sed -n 's|^// flags:||p' "$1" >"$2/flags"
  "$bin/smeltcc" -std=c++17 -O3 -w -optf "$2/flags" --keep --keep-dir "$2" -c "$1" -o /dev/null
}

# Goes on after a failure, so that one run shows every shader that Apple's compiler rejects.
step_shaders() {
  local folder=${SHADER_FOLDER:-$root/build/shaders} source shader total=0 rejected=0
  [ $# -gt 0 ] || set -- "$root"/tests/cases/*/*.cu "$root"/examples/dam_break/*.cu
  require_metal_compiler
  mkdir -p "$folder"
  folder=$(mktemp -d "$folder/run.XXXXXX")
  for source in "$@"; do
    emit_shaders "$source" "$folder/$(basename "$(dirname "$source")")"
  done
  for shader in "$folder"/*/*.metal; do
    [ -e "$shader" ] || continue
    total=$((total + 1))
    xcrun -sdk macosx metal -std=metal3.2 -fno-fast-math -c "$shader" -o "$folder/last.air" &&
      continue
    echo "rejected: $shader"
    rejected=$((rejected + 1))
  done
  echo "Apple's compiler accepted $((total - rejected)) of $total shaders"
  [ "$total" -gt 0 ] && [ "$rejected" -eq 0 ]
}

step_selftest() {
  [ $# -gt 0 ] || usage
  # The layer aborts a program that misuses Metal, which fails its case.
  [ "$1" != metal ] || export MTL_DEBUG_LAYER=1
  SMELT_BACKEND=$1 exec "$bin/smelt" selftest "${@:2}"
}

case ${1:-} in
  shaders | selftest) "step_$1" "${@:2}" ;;
  *) usage ;;
esac
