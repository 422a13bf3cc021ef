# The runtime under sanitizers, and the readers under libFuzzer. Sourced by ./dev.

sanitized=$build/sanitize

# build_sanitized_runtime SANITIZERS
build_sanitized_runtime() {
  local ordinary=$build options="SMELT_TESTS" targets="smelt_runtime runtime_tests"
  if has_metal_standin; then
    options="$options SMELT_METAL_STANDIN"
    targets="$targets smelt_runtime_on_standin"
  fi
  local build=$sanitized/${1%,*}
  if [ ! -f "$build/build.ninja" ]; then
    run_cmake -DSMELT_SANITIZE="$1" -DSMELT_ORDINARY_BUILD="$ordinary" $(printf ' -D%s=ON' $options)
  fi
  compile $targets
}

# enter_sanitized_runtime BACKEND: sets this shell up so that the program it becomes loads it.
enter_sanitized_runtime() {
  local folder=$sanitized/${SMELT_SANITIZE%,*}/lib
  [ "$1" != metal ] || folder=${folder%/lib}/metal_standin
  export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# test_sanitized_runtime SANITIZERS [PYTEST ARGS]
test_sanitized_runtime() (
  export SMELT_SANITIZE=$1 NVCC_APPEND_FLAGS="-Xcompiler -fsanitize=${1/,/,-fsanitize=}"
  # Drivers and the stand-in are not instrumented, so TSan cannot see how they synchronise.
  export TSAN_OPTIONS=ignore_noninstrumented_modules=1:allocator_may_return_null=1
  export ASAN_OPTIONS=allocator_may_return_null=1
  cd "$root"
  "$sanitized/${1%,*}/tests/runtime/runtime_tests" --gtest_brief=1 &&
    "$venv/bin/pytest" -n auto --dist loadgroup tests/runtime "${@:2}"
)

command_sanitize() {
  local sanitizers failed=
  on_macos && die "sanitize runs only on Linux"
  require_packages toolkit python tests
  command_build
  for sanitizers in address,undefined thread; do
    build_sanitized_runtime $sanitizers
    test_sanitized_runtime $sanitizers "$@" || failed="$failed $sanitizers"
  done
  [ -z "$failed" ] || die "failed:$failed"
}

command_libfuzzer() {
  local name corpus seeds
  require_packages toolkit tests
  configure SMELT_TESTS
  compile tests/libfuzzer/all
  for name in config image ptx; do
    corpus=$build/tests/libfuzzer/corpus/$name seeds=$root/tests/libfuzzer/seeds/$name
    mkdir -p "$corpus"
    [ ! -d "$seeds" ] || cp "$seeds"/* "$corpus"
    "$build/tests/libfuzzer/${name}_fuzzer" -max_total_time="${1:-100}" -timeout=10 \
      -artifact_prefix="$corpus-" "$corpus"
  done
}
