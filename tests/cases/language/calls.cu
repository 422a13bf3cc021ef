// Function pointers, virtual calls, recursion and variable arguments.
#include <cstdarg>

#include "compare.h"

struct Pointers {
  struct Counter {
    uint64_t total;
    BOTH void add(uint64_t x) { total += x; }
    BOTH virtual void scale(uint64_t x) { total *= x | 1; }
  };
  BOTH static uint64_t twice(uint64_t x) { return 2 * x; }
  BOTH static uint64_t run(uint64_t x) {
    using Step = uint64_t (*)(uint64_t);
    const Step steps[] = {twice, mix, nullptr, [](uint64_t y) { return ~y; }};
    Counter counter;
    counter.total = 1;
    for (int i = 0; i < 8; ++i) {
      const Step step = steps[(x >> 7) % 4];
      x = step != nullptr ? step(x) + (step == twice) : x + 999;
      (counter.*(x & 32 ? &Counter::add : &Counter::scale))(x);
    }
    return counter.total;
  }
};

struct Shape {
  BOTH virtual unsigned area() const = 0;
  BOTH virtual unsigned cost() const { return 3 * area(); }
};
struct Named {
  BOTH virtual unsigned letter() const { return 'n'; }
};
struct Square : Shape {
  unsigned side;
  BOTH explicit Square(unsigned length) : side(length) {}
  BOTH unsigned area() const override { return side * side; }
};
struct Group : Named, Shape {
  const Shape* first;
  const Shape* second;
  BOTH Group(const Shape* a, const Shape* b) : first(a), second(b) {}
  BOTH unsigned area() const override { return first->area() + 2 * second->cost(); }
  BOTH unsigned letter() const override { return 'g'; }
};

struct Virtuals {
  BOTH static uint64_t run(uint64_t x) {
    const Square small(x % 10), large(x % 100);
    const Group inner(&small, &large);
    const Shape* shapes[] = {&small, &large, &inner};
    const Group outer(shapes[x % 3], shapes[(x >> 9) % 3]);
    const Named plain{};
    const Named* named = x & 64 ? &outer : &plain;
    return static_cast<const Shape&>(outer).cost() * 1000ULL + named->letter();
  }
};

struct Recursion {
  BOTH static unsigned fibonacci(unsigned n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }
  BOTH static uint64_t even(uint64_t x, int depth) {
    return depth == 0 ? x : 3 * odd(mix(x), depth - 1) + x;
  }
  BOTH static uint64_t odd(uint64_t x, int depth) {
    uint64_t sum = fibonacci(x % 5);
    for (unsigned i = 0; i < x % 3 && depth > 0; ++i) sum += even(x + i, depth - 1) ^ i;
    return sum;
  }
  BOTH static uint64_t run(uint64_t x) { return fibonacci(x % 12) + even(x, 5) + odd(x, 4); }
};

/// Each call has locals of its own, which deeper calls reach through pointers.
struct Frames {
  struct Trail {
    const Trail* parent;
    unsigned char marks[5];
  };
  BOTH static Trail walk(Trail trail, uint64_t x, int depth) {
    trail.marks[x % 5] += depth;
    if (depth > 0)
      trail.marks[0] ^= walk({&trail, {1, 2, 3, 4, 5}}, mix(x), depth - 1).marks[x % 5];
    for (const Trail* up = trail.parent; up != nullptr; up = up->parent)
      trail.marks[1] += up->marks[x % 5];
    return trail;
  }
  BOTH static void sort(unsigned* __restrict__ to, unsigned* __restrict__ from, unsigned count) {
    if (count < 2) return;
    const unsigned half = count / 2;
    sort(from, to, half);
    sort(from + half, to + half, count - half);
    for (unsigned i = 0, a = 0, b = half; i < count; ++i) {
      to[i] = b == count || (a < half && from[a] < from[b]) ? from[a++] : from[b++];
    }
  }
  BOTH static uint64_t run(uint64_t x) {
    unsigned keys[11], copy[11];
    for (unsigned i = 0; i < 11; ++i) keys[i] = copy[i] = mix(x + i) % 100;
    sort(keys, copy, 11);
    for (const unsigned char mark : walk({}, x, x % 5).marks) x = x * 31 + mark;
    for (const unsigned key : keys) x = x * 31 + key;
    return x;
  }
};

struct VariableArguments {
  BOTH static uint64_t sum(int pairs, ...) {
    va_list arguments;
    va_start(arguments, pairs);
    uint64_t total = 0;
    for (int i = 0; i < pairs; ++i) {
      total = total * 3 + va_arg(arguments, int);
      total += uint64_t(va_arg(arguments, double));
    }
    va_end(arguments);
    return total;
  }
  BOTH static uint64_t run(uint64_t x) {
    return sum(x % 3, char(x & 63), 2.5F, int(x >> 40), double(x % 999));
  }
};

using Operation = unsigned (*)(unsigned);
__device__ unsigned square(unsigned x) { return x * x; }
__device__ unsigned successor(unsigned x) { return x + 1; }
__device__ Operation operations[] = {square, successor};

__global__ void apply(Operation operation, unsigned* out) {
  out[threadIdx.x] = operation(threadIdx.x);
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  compare<Pointers>("pointers");
  compare<Virtuals>("virtual calls");
  compare<Recursion>("recursion");
  compare<Frames>("frames");
  compare<VariableArguments>("variable arguments");

  Operation chosen[2];
  cudaMemcpyFromSymbol(chosen, operations, sizeof chosen);
  for (const Operation operation : chosen) {
    unsigned* out = zeros<unsigned>(8);
    apply<<<1, 8>>>(operation, out);
    printf("passed by the host: %u\n", download(out, 8)[7]);
  }
}
