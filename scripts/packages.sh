# Installs system packages and Python tools. Sourced by ./dev.

on_macos() { [[ $OSTYPE == darwin* ]]; }

debian_packages() {
  case $1 in
    toolkit)
      echo clang-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libomp-22-dev g++ \
        cmake ninja-build ccache libcli11-dev libtomlplusplus-dev \
        libvulkan-dev spirv-headers spirv-tools
      ;;
    run) echo clang-22 libomp-22-dev libtomlplusplus3 ;; # For a wheel that is already built.
    python) echo python3 python3-dev python3-venv ;;
    tests)
      echo libgtest-dev llvm-22-tools libclang-rt-22-dev libc++-22-dev libmpfr-dev spirv-cross make
      ;;
    metal_standin)
      echo libgnustep-base-dev libblocksruntime-dev libobjc-12-dev libboost-context-dev
      ;;
    software_opengl) echo libegl-dev libopengl-dev libegl-mesa0 libgl1-mesa-dri ;;
    mpi) echo libopenmpi-dev openmpi-bin iproute2 ;;
    lint) echo clang-format-22 clang-tidy-22 ;;
    software_vulkan) echo mesa-vulkan-drivers vulkan-validationlayers ;;
  esac
}

homebrew_packages() {
  case $1 in
    toolkit)
      echo llvm@22 cmake ninja ccache cli11 tomlplusplus vulkan-headers vulkan-loader \
        molten-vk spirv-headers spirv-tools libomp
      ;;
    run) echo llvm@22 libomp tomlplusplus ;;
    python) echo python3 ;;
    tests) echo googletest mpfr spirv-cross ;;
    mpi) echo open-mpi ;;
    lint) echo llvm@22 ;;
    software_vulkan) echo mesa vulkan-validationlayers ;;
  esac
}

llvm_tools() {
  if on_macos; then echo "$(brew --prefix)/opt/llvm@22/bin"; else echo /usr/lib/llvm-22/bin; fi
}

install_with_homebrew() {
  local prefix package missing=
  if ! command -v brew >/dev/null; then
    say "Homebrew is needed, to install: $*"
    return 1
  fi
  prefix=$(brew --prefix)
  for package in "$@"; do
    [ -e "$prefix/opt/$package" ] || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  say "installing with Homebrew:$missing"
  brew install $missing >&2
}

install_with_apt() {
  local installed package missing= sudo=
  if ! command -v dpkg-query >/dev/null; then
    say "this system has no apt; going on as if it had its equivalents of: $*"
    return 0
  fi
  installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ " $installed" == *" installed:$package "* ]] || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      say "packages are missing and there is no sudo. As root, run: apt-get install$missing"
      return 1
    fi
    sudo=sudo
  fi
  say "installing with ${sudo:+sudo }apt-get:$missing"
  # One stale source makes the update fail, though the packages may well be found.
  $sudo apt-get update -qq >&2 || true
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    $missing >&2 || return
  # That may have upgraded headers, which keep dates too old for Ninja to notice.
  [ ! -d "$build" ] || find "$build" -name '*.pch' -delete
}

# install_packages GROUP...: installs those of the groups' packages that are missing.
install_packages() {
  local group
  if on_macos; then
    install_with_homebrew $(for group in "$@"; do homebrew_packages "$group"; done)
  else
    install_with_apt $(for group in "$@"; do debian_packages "$group"; done)
  fi
}

require_packages() {
  install_packages "$@" || die "cannot go on without these packages"
}

set_up_python() {
  local wanted=$root/scripts/requirements.txt installed=$venv/requirements.txt
  if cmp -s "$wanted" "$installed" && [ -x "$venv/bin/python" ]; then return; fi
  say "installing with pip into $venv:" $(grep -v '^#' "$wanted")
  python3 -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet --requirement "$wanted" >&2
  cp "$wanted" "$installed"
}
