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
  export SMELT_SANITIZE=$1
  # The programs hold the sanitizer's own code, and export it to the runtime.
  export NVCC_APPEND_FLAGS="-Xcompiler -fsanitize=${1/,/,-fsanitize=},-rdynamic"
  # Drivers and the stand-in are not instrumented, so TSan cannot see how they synchronise.
  export TSAN_OPTIONS=ignore_noninstrumented_modules=1:allocator_may_return_null=1
  export ASAN_OPTIONS=allocator_may_return_null=1
  export LSAN_OPTIONS=suppressions=$root/scripts/foreign_leaks.txt:print_suppressions=0
  local left_out= keywords=
  if [ "$1" = thread ]; then
    # TSan takes for itself the addresses at which a GPU finds pinned and managed memory.
    left_out=MemoryTest.OffsetsLeadFromTheHostsPointersToTheirBuffers
    keywords="not (metal and (random_transfers or exhaust-pinned))"
  fi
  cd "$root"
  # One test must die of the signal itself.
  ASAN_OPTIONS=$ASAN_OPTIONS:handle_segv=0 TSAN_OPTIONS=$TSAN_OPTIONS:handle_segv=0 \
    "$sanitized/${1%,*}/tests/runtime/runtime_tests" --gtest_brief=1 --gtest_filter="-$left_out" &&
    "$venv/bin/pytest" -n auto --dist loadgroup tests/runtime -k "$keywords" "${@:2}"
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
