// Each function that is marked has no faithful Swift form, for the reason on the marked line.
#include <cstdio>
#include <map>
#include <random>

int visits = 0;

struct Point {
  int x, y;
};

union Bits {
  float real;
  unsigned word;
};

struct Noisy {
  ~Noisy() { printf("gone "); }
};

int inSwift(Point point) { return point.x * point.y + visits++; }

int jumps(int n) {
  int total = 0;
again:  // jumps: uses goto
  total += inSwift({n, 2});
  if (--n) goto again;
  return total;
}

int counts() {
  std::map<int, int> seen;  // counts: uses std::map
  return ++seen[visits];
}

unsigned puns(float real) {
  Bits bits;
  bits.real = real;  // puns: looks inside Bits, which is a union
  return bits.word;
}

double extended(double x) {
  long double wide = x;  // extended: uses the type long double
  return wide / 3;
}

int snapshots(int n) {
  auto old = [n] { return n; };  // snapshots: has a lambda that copies n
  n++;
  return old();
}

void drops() {
  Noisy();  // drops: has a temporary Noisy, whose destructor Swift would run at another time
  printf("after ");
}

int indirect(int (*function)(int)) {  // indirect: uses a pointer to a function
  return function(2);
}

int passes() {
  return indirect(snapshots);  // passes: calls indirect, which stays C++ and uses a pointer
}

struct Visitor {
  virtual void visit() {}  // Visitor::visit: is a method of Visitor, which has virtual methods
};

struct Counter : Visitor {
  void visit() override { visits += visits < 20; }  // Counter::visit: is a method of Counter
};

void dispatches() {
  Counter counter;  // dispatches: uses Counter, which has a base class
  static_cast<Visitor&>(counter).visit();
}

int main() {
  drops();
  visits = 10;
  printf("%d %d %x %g %d", jumps(2), counts(), puns(1), extended(1), passes());
  int last = 0;
  visits = 2;
  for (int i = 0; i < visits; ++i) dispatches(), last = i;
  printf(" %d", last);
  std::mt19937 engine(1);
  std::uniform_int_distribution<int> die(1, 1000);
  printf(" %d %d\n", visits, die(engine));
}
