# The Metal stand-in, which runs the Metal backend on Linux. Sourced by ./dev.

standin_runtime=$build/metal_standin/libsmelt.so
metal_metadata=$build/metal_standin/metadata

has_metal_standin() { grep -qs '^SMELT_METAL_STANDIN:.*=ON$' "$build/CMakeCache.txt"; }

set_up_metal_standin() {
  if on_macos; then return; fi
  if install_packages metal_standin && [ -d /usr/include/GNUstep/Foundation ]; then
    configure SMELT_METAL_STANDIN
  else
    warn_unless_ci "there is no GNUstep, so ./dev on metal will not work"
  fi
}

# PyObjC's source archives describe Apple's headers. Their set-up scripts run only on macOS, so pip
# fails after unpacking an archive, and --no-clean keeps what it unpacked.
fetch_framework_metadata() {
  local package=pyobjc-framework-$1 version=$2 wanted=$metal_metadata/$1-$2.fwinfo found
  if on_macos || [ -f "$wanted" ]; then return; fi
  say "fetching with pip into $metal_metadata: the source of $package $version"
  rm -rf "$metal_metadata/pip" "$metal_metadata/$1"-*.fwinfo
  mkdir -p "$metal_metadata/pip"
  TMPDIR=$metal_metadata/pip "$venv/bin/python" -m pip download --no-deps --no-clean \
    --no-build-isolation --no-binary "$package" --dest "$metal_metadata/pip" \
    "$package==$version" >"$metal_metadata/$1.log" 2>&1 || true
  found=$(find "$metal_metadata/pip" -path '*/metadata/raw/arm64-*.fwinfo' | sort | tail -n 1)
  if [ -n "$found" ]; then
    mv "$found" "$wanted"
  else
    warn_unless_ci "$package could not be fetched; see $metal_metadata/$1.log"
  fi
  rm -rf "$metal_metadata/pip"
}

fetch_metal_metadata() {
  fetch_framework_metadata Metal 13.1
  fetch_framework_metadata MetalPerformanceShaders 12.2.2
  fetch_framework_metadata MetalPerformanceShadersGraph 12.2.2
}

# Programs find libsmelt through DT_RUNPATH, which yields to this.
enter_metal_standin() {
  [ -f "$standin_runtime" ] || die "the Metal stand-in is not built; ./dev build builds it"
  export LD_LIBRARY_PATH=${standin_runtime%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  # A program that -lcudart linked opens it late, when its thread-local data needs room to spare.
  export GLIBC_TUNABLES=glibc.rtld.optional_static_tls=65536${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}
}
