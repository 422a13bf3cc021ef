#!/usr/bin/env bash
# What CMake needs of ./dev's knowledge, when pip or a packager runs it without ./dev.
#
#   prerequisites.sh command GROUP   prints the command that installs a group of packages
#   prerequisites.sh cccl FOLDER     puts CCCL in that build folder
set -euo pipefail

scripts=$(dirname "${BASH_SOURCE[0]}")
say() { printf 'smelt: %s\n' "$*" >&2; }
warn_unless_ci() {
  say "warning: $*"
  [ -z "${CI:-}" ] || exit 1
}

case $1 in
  command)
    . "$scripts/packages.sh"
    if on_macos; then
      echo brew install $(homebrew_packages "$2")
    else
      echo sudo apt-get install $(debian_packages "$2")
    fi
    ;;
  cccl)
    build=$2
    . "$scripts/cccl.sh"
    set_up_cccl
    ;;
esac
