# The commands that show Smelt on the user's own device. Sourced by ./dev.

command_demo() {
  build_toolkit smelt smeltcc smelt_device_library smelt_loader # Not cuBLAS and its kin.
  say "compiling examples/dam_break"
  "$build/bin/smeltcc" -O3 -std=c++17 "$root"/examples/dam_break/*.cu \
    "$root"/examples/dam_break/*.cpp -o "$build/dam_break"
  case " $* " in
    *" --compare "*) "$root/bench/one_thread.sh" "$build/dam_break" "$@" ;;
    *) "$build/dam_break" --spacing 0.022 --end-time 0.7 --output "$build/demo" "$@" ;;
  esac
}

command_selftest() {
  build_toolkit
  set_up_cccl
  exec "$build/bin/smelt" selftest "$@"
}
