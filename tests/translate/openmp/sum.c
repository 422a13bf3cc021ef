long sumOfSquares(int count) {
  long sum = 0;
  int i = -1;
#pragma omp parallel for reduction(+ : sum)
  for (i = 0; i < count; ++i) sum += i * i;
  return sum + i;  // The loop had its own i.
}
