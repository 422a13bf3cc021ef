# Thrust, CUB and libcu++: NVIDIA's open-source CCCL, unpatched. Sourced by ./dev.
#
# The headers in include/smelt/cccl replace parts of exactly this version.

cccl_version=2.8.5
cccl_store=${XDG_CACHE_HOME:-${HOME:-$build}/.cache}/smelt/cccl-$cccl_version

# download_cccl FOLDER: leaves the headers in FOLDER/include.
download_cccl() {
  local part
  if command -v micromamba >/dev/null; then
    say "installing with micromamba into $cccl_store: cccl=$cccl_version"
    # Headers only, so the package for Linux serves every system.
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
      --platform linux-64 --no-deps "cccl=$cccl_version" >&2
    return
  fi
  say "downloading CCCL $cccl_version into $cccl_store"
  mkdir -p "$1/include" "$1/source"
  curl --fail --silent --show-error --location \
    "https://github.com/NVIDIA/cccl/archive/refs/tags/v$cccl_version.tar.gz" |
    tar -xzf - -C "$1/source" --strip-components 1 || return 1
  for part in cub/cub thrust/thrust libcudacxx/include/cuda libcudacxx/include/nv; do
    mv "$1/source/$part" "$1/include/" || return 1
  done
}

set_up_cccl() {
  local installed=$build/include/cccl
  [ ! -d "$installed" ] || return 0
  if [ ! -d "$cccl_store" ]; then
    rm -rf "$cccl_store.new"
    if ! download_cccl "$cccl_store.new"; then
      warn_unless_ci "CCCL could not be had, so programs that use Thrust or CUB will not compile"
      return
    fi
    mv "$cccl_store.new" "$cccl_store"
  fi
  mkdir -p "$(dirname "$installed")"
  rm -rf "$installed.new"
  cp -R "$cccl_store/include" "$installed.new"
  mv "$installed.new" "$installed"
}
