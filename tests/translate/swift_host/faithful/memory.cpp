// Pointers, references, arrays and structs.
#include <cassert>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace {

struct Vec {
  float x = 1, y = 2;

  Vec& operator+=(const Vec& other) {
    x += other.x;
    y += other.y;
    return *this;
  }
  float dot(Vec other) const { return x * other.x + y * other.y; }
  void scale(float by) { x *= by, y *= by; }
  static Vec unit() { return {1, 0}; }
};

Vec operator*(float by, Vec v) { return {by * v.x, by * v.y}; }

struct Tail {
  double wide;
  char narrow;
};

// Swift would put `after` into the padding of `tail`.
struct Record {
  Tail tail;
  char after;
  short gains[2][3];
  alignas(16) int aligned;
  Record* next;
  char name[8];
};

int shared = 1;
int table[2][3] = {{1, 2}, {4}};
const char* const words[] = {"one", "two"};

void twice(int& to, const int& from) {
  to += from;
  to += from;
}

void bump(int& value) { value += ++shared; }
void order(int& a, int& b) {
  if (a > b) std::swap(a, b);
}
void store(int* into, int value) { *into = value; }
// Swift and its libraries have functions of these names, which would take the same arguments.
void print(const int* value) { printf("%d ", *value); }
void unlink(const char* name) { printf("%s ", name); }
int& larger(int& a, int& b) { return a < b ? b : a; }

template <typename T, int N>
T sum(const T (&values)[N]) {
  T total = 0;
  for (const T& value : values) total += value;
  return total;
}

template <typename Visit>
void repeatedly(int times, Visit visit) {
  while (times--) visit(times);
}

void references() {
  int a = 3, b = 1;
  twice(a, a);
  bump(shared);
  order(a, b);
  int* kept = &a;
  store(kept, *kept + 20);
  larger(a, b) *= 2;
  print(&a);
  unlink("");
  const int& view = b;
  b++;
  int list[] = {9, 4};
  order(list[0], list[1]);
  printf("%d %d %d %d %d\n", a, b, view, shared, list[0]);

  int total = 0;
  const int factor = 3;
  auto add = [&](int amount) { total += amount; };
  auto scaled = [=](int amount) { return amount * factor; };
  add(scaled(2));
  repeatedly(3, add);
  repeatedly(2, [&](int i) { total *= i + 2; });
  printf("%d\n", total);
}

void structs() {
  Vec v;
  v += Vec();
  Vec copy = v;
  copy.scale(2);
  copy = 0.5f * copy;
  Vec many[3];
  many[1] += Vec::unit();
  Vec* heap = new Vec[2];
  heap->scale(3);
  printf("%g %g %g %g\n", v.x, copy.dot(v), many[1].x + many[2].y, heap[0].y + heap[1].y);
  delete[] heap;

  Record first = {{1.5, 'n'}, 'a', {{1, 2, 3}, {4}}, 7, nullptr, "first"};
  Record second = first;
  second.gains[1][2] = -6;
  second.next = &first;
  second.next->after++;
  strcpy(second.name, "2nd");
  const auto* bytes = reinterpret_cast<const unsigned char*>(&second);
  printf("%zu %zu %c %c %d %s %s\n", sizeof(Record), offsetof(Record, aligned), bytes[16],
         first.after, second.gains[1][2] + first.gains[1][2], second.name, second.next->name);
  auto [wide, narrow] = first.tail;
  printf("%g %c\n", wide, narrow);
}

int valueAt(const int* place) { return *place; }

void arrays() {
  int limit = 4;
  const int* watched = &limit;
  float scratch[limit];
  for (int i = 0; i < valueAt(watched); i++) scratch[i] = limit--;
  for (const char* word : words) printf("%s %g ", word + 1, scratch[1]);

  double halves[] = {0.5, 1.5, 2.5};
  int (*row)[3] = table;
  row++;
  (*row)[2] = sum(table[0]);
  printf("%g %d %zu %s\n", sum(halves), table[1][2], sizeof table / sizeof table[0], words[1]);

  float** rows = (float**)malloc(2 * sizeof(float*));
  for (int i = 0; i < 2; i++) {
    rows[i] = (float*)calloc(4, sizeof(float));
    for (float* p = rows[i]; p < rows[i] + 4; ++p) *p = i + (p - rows[i]) * 0.25f;
  }
  unsigned bits;
  memcpy(&bits, &rows[1][2], sizeof bits);
  unsigned word = 0x01020304;
  ((unsigned char*)&word)[1] = 0xff;
  printf("%x %x %d\n", bits, word, rows[0] != NULL && !!rows[1]);
  assert(rows[0] != rows[1]);
  free(rows[0]), free(rows[1]), free(rows);

  char text[32] = "n=";
  snprintf(text + 2, sizeof text - 2, "%03d", 42);
  int parsed = 0;
  sscanf(text, "n=%d", &parsed);
  printf("%s %zu %d %d %s\n", text, strlen(text), parsed, atoi("17"), strchr(text, '0'));
}

}  // namespace

void memory() {
  references();
  structs();
  arrays();
}
