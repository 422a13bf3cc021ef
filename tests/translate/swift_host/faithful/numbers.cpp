// Promotion, wrapping, conversions and the order of evaluation.
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

#define WIDTH 12  // Of a row.
#define AREA (WIDTH * WIDTH)
#define SCALE 0.1
#define SQUARE(x) ((x) * (x))

enum Colour { Red, Green = 5, Blue };
enum class Mode : unsigned char { Off, On = 200 };
enum { Lanes = 32 };

static int calls = 0;
static int next() { return ++calls; }

static void promotions(unsigned char small, short half, char letter) {
  small += 200;
  half *= 1000;
  letter++;
  printf("%d %d %c %d\n", small, half, letter, small * small);
  printf("%d %u %d\n", -small, ~small + 0U, (unsigned char)~small);
  small >>= 1;
  half /= -3;
  half += 2.75;
  bool any = half;
  any |= small > 500;
  printf("%d %d %d %d\n", small, half, any + any, !half);
}

static void wrapping(unsigned u, int i, size_t size, long long wide) {
  printf("%u %u %d %d\n", u - 10, -u, i < u, i < (int)u);
  printf("%zu %zu %llu\n", size - 8, size * i, (unsigned long long)i);
  printf("%d %d %d %u\n", i / 2, i % 2, i >> 1, u << 30);
  printf("%d %lld %d\n", (int)wide, wide + u, (short)70000);
  printf("%d %d %d\n", 1 << 2 + 1, u & 6 | 8 ^ 1, (i & 3) == 1);
  uint64_t state = 0x9e3779b97f4a7c15;
  for (int round = 0; round < 3; round++) state = (state ^ state >> 31) * 0xbf58476d1ce4e5b9;
  printf("%llx %d %u\n", (unsigned long long)state, INT_MIN, std::numeric_limits<unsigned>::max());
}

static void reals(float f, double d, int i) {
  printf("%.9g %.17g %.17g\n", f * 0.1f, f * 0.1, 1.0 / 3);
  printf("%.9g %.9g %g %g\n", (float)(1.0 / 3 * 7), float(SCALE) * f, 1 / 2 * d, -0.0);
  printf("%d %d %u %g\n", (int)-d, int(f * 100), (unsigned)(d * 1e9), i / 2 + i / 2.0);
  printf("%.9g %.17g %.17g %.17g\n", sqrtf(f), sqrt(d), std::sqrt(i + 20), std::pow(f, 2));
  printf("%g %g %d %d\n", std::abs(-f), fmin(f, d), abs(i), std::isnan(NAN + d));
  printf("%g %g %d %g\n", std::max(-0.0, 0.0), std::min(f, 1.5f), std::max(i, 2), M_PI * INFINITY);
  f += d;
  i *= 1.5;
  printf("%.9g %d %d\n", f, i, SQUARE(i + 1) + AREA);
  const double x = d;
  printf("%.17g\n", 1 + x * (2 - x * (3.5 + x * (4 - x * (5 + x / 6)))) - 2 * f * i + 3 * x * x -
                        4 * (f - 1) * (i + 2) / 7 + 0.5 * -x);
}

static void order() {
  int a[8] = {};
  int i = 0;
  a[i++] = 7;
  a[next()] = next() * 10;
  a[calls] += next();
  int x, y;
  x = y = i + 2;
  while ((x -= 1) > 0) y *= 2;
  bool skipped = x && next();
  int* p = a;
  *p++ += 1;
  *++p = y--;
  (x ? x : y) = 40;
  for (int k : a) printf("%d ", k);
  printf("%d %d %d %d %td\n", x, y, skipped, calls, p - a);
}

static const char* describe(int n) {
  switch (n) {
    case 0:
    case 1:
      return "few";
    default:
      return "many";
    case -1:
      break;
  }
  return "none";
}

static void control(int n, unsigned count) {
  int total = 0;
  for (int i = 0; i < n; i++) total += 1000;  // n is negative.
  for (int i = 5; i < n; i++) total += 1000;
  for (int i = 10; i >= n; i -= 4) total += i;
  for (unsigned i = count - 1; i < count; i--) total += i;
  for (int i = 0; i < count; ++i) {
    if (i == 1) count--;
    total++;
  }
  for (int i = 0, j = 9; i < j; i++, j--) {
    if (i % 2) continue;
    int i2 = i;
    {
      int i = 100;
      total += i + i2;
    }
  }
  for (int i = 0; i <= 6; i++) {
    switch (i) {
      case Red:
        total += 1;
      case 1:
        total *= 2;
        break;
      case Green:
        continue;
      case 3: {
        if (total > 0) break;
        total = 0;
      }
    }
    do {
      if (i == 2) break;
      total += 3;
    } while (0);
  }
  for (int i = 0; i < (size_t)n; i++) {
    if (int over = i - 2; over > 0) break;
    total += i;
  }
  do total -= 7;
  while (total > 100);
  if (int rest = total % 7) total += rest;
  printf("%d %s %s %s\n", total, describe(1), describe(9), describe(-1));
}

static int counter() {
  static int count = 10;
  return count++;
}

static void names(int in, int self, int func) {
  int let = in + self, var = func, repeat = 2, max = 3, stride = 1, Int = 4;
  for (int guard = 1; guard < var; guard++) let += std::max(max, stride) * repeat + Int;
  Colour colour = Colour(Blue - 1);
  Mode mode = Mode::On;
  printf("%d %d %d %d %d\n", let, colour == Green, (int)mode, colour < Blue, Lanes / 4);
  printf("\"quoted\" \\(not) \t\x01 é %s %s|%5s|%%\n", "back\\slash", "\xff\xfe", "a\0b");
  counter();
  srand(7);
  printf("%d %d\n", counter(), rand() % 1000);
}

void numbers() {
  promotions(100, 77, 'a');
  wrapping(7, -3, 5, 0x1234567890LL);
  reals(2.7f, 3.3, -7);
  order();
  control(-3, 4);
  names(1, 2, 3);
}
