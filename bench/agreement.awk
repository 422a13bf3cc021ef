# Prints how far the second history.csv strays from the first, and fails if that is too far.
BEGIN {
  FS = ","
  horizon = 0.3 # Later the flow is chaotic, and a difference in rounding grows until it shows.
  tolerance = 0.01
  count = split("energy kinetic_energy front", columns, " ")
}

# A row that is missing counts as wholly wrong, and so do nan and inf, which not every awk can read.
function difference(value, reference) {
  if ((value reference) ~ /[nN]/ || value == "" || reference == "") return 1
  if (value == reference) return 0
  return reference == 0 ? 1 : sqrt((value / reference - 1) ^ 2)
}

/^#/ { next }

$1 == "time" {
  for (i = 1; i <= NF; i++) place[$i] = i
  ++file
  next
}

$1 <= horizon {
  times[$1]
  if ($1 + 0 >= last + 0) last = $1
  for (i = 1; i <= count; i++) values[file, $1, i] = $(place[columns[i]])
}

END {
  for (i = 1; i <= count; i++) {
    worst = 0
    for (time in times) {
      gap = difference(values[2, time, i], values[1, time, i])
      if (gap > worst) worst = gap
    }
    if (worst > tolerance) failed = 1
    printf "Largest difference in %s to %g s: %.4f%%, %s %g%%\n", columns[i], last, 100 * worst,
      (worst > tolerance ? "NOT within" : "within"), 100 * tolerance
  }
  exit failed
}
