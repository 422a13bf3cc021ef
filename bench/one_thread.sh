#!/usr/bin/env bash
# Runs the dam break on the default device and on one CPU thread, for ./dev demo --compare.
# It uses only bash 3.2 and awk, since the demo installs no Python.
set -euo pipefail
export LC_ALL=C # A decimal point, whatever the user's language.

usage="Usage: ./dev demo --compare [--spacing METRES] [--end-time SECONDS] [--geometry NAME]"
program=${1:?the built dam break must be named}
shift
# As fine a scene as one thread gets through in about two minutes.
options=(--spacing 0.018 --end-time 0.3)
for word in "$@"; do
  case $word in
    --compare) ;;
    --help | -h) echo "$usage" && exit ;;
    *) options+=("$word") ;;
  esac
done

work=$(mktemp -d "${TMPDIR:-/tmp}/smelt.XXXXXX")
trap 'rm -rf "$work"' EXIT

# simulate RUN [OPTION...]: leaves history.csv, summary and statistics in $work/RUN.
simulate() {
  local folder=$work/$1
  shift
  mkdir "$folder"
  SMELT_STATISTICS=$folder/statistics "$program" "${options[@]}" "$@" --no-frames \
    --output "$folder" >"$folder/summary"
}

# summary RUN LABEL
summary() { sed -n "s/^$2: *//p" "$work/$1/summary"; }

# statistic RUN NAME
statistic() { sed -n "s/.*\"$2\": *\"\{0,1\}\([^\",} ]*\).*/\1/p" "$work/$1/statistics"; }

show_time() {
  printf '%-18s%s for %s steps, on %s\n' "$2:" "$(summary "$1" "Solver time")" \
    "$(summary "$1" Steps | cut -d ' ' -f 1)" "$(summary "$1" Device)"
}

# show_ratio LABEL FORMAT SCALE NUMERATOR DENOMINATOR
show_ratio() {
  awk -v label="$1:" -v format="$2" -v scale="$3" -v above="$4" -v below="$5" 'BEGIN {
    printf "%-18s", label
    if (below + 0 > 0) printf format "\n", scale * above / below
    else print "the run was too short to tell"
  }'
}

# These steps build the pipelines, which is done once and cached, and so is left out of the times.
simulate warm --end-time 0.001 2>"$work/errors" || { cat "$work/errors" >&2 && exit 1; }
backend=$(statistic warm backend)
if [ "$backend" = cpu ]; then
  echo "No GPU is in use (see build/bin/smelt devices), so all CPU threads are compared with one."
  label="All CPU threads"
else
  label="GPU ($backend)"
fi

echo "$label:" >&2
simulate device
echo "One CPU thread:" >&2
SMELT_BACKEND=cpu SMELT_DEVICE=0 SMELT_CPU_THREADS=1 simulate thread

printf '%-18s%s\n' Particles: "$(summary device Particles)"
show_time device "$label"
show_time thread "One CPU thread"
show_ratio Speed-up "%.1f times" 1 "$(summary thread "Solver time")" \
  "$(summary device "Solver time")"
if [ "$backend" != cpu ]; then
  show_ratio "GPU busy" "%.1f%% of the time" 100 "$(statistic device busy_seconds)" \
    "$(statistic device elapsed_seconds)"
fi
awk -f "$(dirname "$0")/agreement.awk" "$work/thread/history.csv" "$work/device/history.csv"
