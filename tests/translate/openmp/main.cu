// OpenMP in host code. The program sets the number of threads, so any machine prints the same.
#include <omp.h>
#include <stdio.h>

extern "C" long sumOfSquares(int count);

__global__ void add(int* sum, int term) { atomicAdd(sum, term); }

int copies = 0;

/// Only a clause calls its copy constructor, and only a reduction calls `larger`.
struct Counted {
  Counted() {}
  Counted(const Counted& other) : value(other.value) {
#pragma omp atomic
    ++copies;
  }
  int value = 7;
};

static int larger(int a, int b) { return a > b ? a : b; }
#pragma omp declare reduction(largest:int : omp_out = larger(omp_out, omp_in))

int own = 1;
#pragma omp threadprivate(own)

int ownValue() { return own; }
int square(int x) { return x * x; }

void launchFromThreads() {
  int *device, sum = 0;
  cudaMalloc(&device, sizeof sum);
  cudaMemset(device, 0, sizeof sum);
#pragma omp parallel num_threads(4)
  add<<<1, 1>>>(device, 1 << omp_get_thread_num());
  cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost);
  printf("launches %d\n", sum);
}

void privateVariables() {
  int scratch = 5, first = 6, last = 0, most = 0;
  Counted counted;
#pragma omp parallel for private(scratch) firstprivate(first, counted) lastprivate(last) \
    reduction(largest : most)
  for (int i = 0; i < 10; ++i) {
    scratch = square(i);
    first += counted.value++;
    last = scratch;
    most = larger(most, first);
  }
  printf("private %d %d %d %d %d %d\n", scratch, first, last, most, counted.value, copies);

  int sum = 0;
#pragma omp parallel copyin(own)
  own += omp_get_thread_num();
#pragma omp parallel reduction(+ : sum)
  sum += ownValue();
  printf("threadprivate %d\n", sum);
}

void schedules() {
  char owners[4][12] = {}, order[12] = {};
  int next = 0, visits = 0, last = 0;
  omp_set_schedule(omp_sched_static, 4);
#pragma omp parallel
  {
    const char me = '0' + omp_get_thread_num();
#pragma omp for nowait
    for (int i = 0; i < 11; ++i) owners[0][i] = me;
#pragma omp for schedule(static, 2) lastprivate(last)
    for (long i = 10; i >= 0; --i) owners[1][last = i] = me;
#pragma omp for schedule(runtime) nowait
    for (size_t i = 0; i < 11; ++i) owners[2][i] = me;
#pragma omp for
    for (unsigned i = 0; i < 2; ++i) owners[3][i] = me;
#pragma omp for schedule(guided) collapse(2) reduction(+ : visits) nowait
    for (int i = 0; i < 30; ++i) {
      for (int j = 0; j < 7; j += 3) visits += i * j;
    }
#pragma omp for schedule(dynamic, 2) ordered
    for (int i = 0; i < 11; ++i) {
      if (i == 4) continue;
#pragma omp ordered
      order[next++] = 'a' + i;
    }
  }
  printf("%s %s %s %s %s %d %d\n", owners[0], owners[1], owners[2], owners[3], order, visits, last);
}

int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) untied
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 4)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

void blocks() {
  int critical = 0, locked = 0, sections = 0, sizes = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel
  {
    int shared;
#pragma omp single copyprivate(shared)
    shared = fibonacci(10);
#pragma omp critical
    critical += shared;
    omp_set_lock(&lock);
    ++locked;
    omp_unset_lock(&lock);
#pragma omp sections reduction(+ : sections)
    {
#pragma omp section
      sections += 1;
#pragma omp section
      sections += 10;
    }
#pragma omp master
    {
#pragma omp parallel if (sections == 0)
      sizes = 10 * omp_get_level() + omp_get_num_threads();
    }
  }
  omp_destroy_lock(&lock);
  printf("blocks %d %d %d %d\n", critical, locked, sections, sizes);
}

int main() {
  omp_set_num_threads(3);
  launchFromThreads();
  privateVariables();
  schedules();
  blocks();
  printf("%ld %d %d\n", sumOfSquares(100), omp_get_max_threads(), omp_in_parallel());
}
