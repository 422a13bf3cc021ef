// Memory that changes by ways that the code around it does not show, and C's habits with pointers.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

struct Queue {
  int count;
};

struct Work {
  Queue* queue;
};

__managed__ int tail = 2;

__global__ void grow(Work work) {
  if (work.queue->count < 4) ++work.queue->count;
  if (tail < 7) ++tail;
}

int limit = 3;

struct Extends {
  ~Extends() { limit += limit < 6; }
};

/// Each loop's bound grows as it runs.
static void movingBounds() {
  Work work;
  cudaMallocManaged(&work.queue, sizeof(Queue));
  const Queue* queue = work.queue;
  work.queue->count = 1;
  int rounds[3], last = 0;
  for (int i = 0; i < queue->count; ++i) {
    grow<<<1, 1>>>(work);
    cudaDeviceSynchronize();
    last = i;
  }
  rounds[0] = last;
  for (int i = 0; i < tail; ++i) {
    grow<<<1, 1>>>(work);
    cudaDeviceSynchronize();
    last = i;
  }
  rounds[1] = last;
  for (int i = 0; i < limit; ++i) {
    Extends extends;
    last = i;
  }
  rounds[2] = last;
  long* bound = (long*)malloc(sizeof(long));
  unsigned long* same = (unsigned long*)bound;
  *bound = 2;
  for (int i = 0; i < *bound; ++i) {
    *same = 5;
    last = i;
  }
  printf("%d %d %d %d\n", rounds[0], rounds[1], rounds[2], last);
  free(bound);
}

struct Row {
  int length;
  float values[1];
};

static void habits(int n) {
  int i, j, k;
  Row* row = (Row*)malloc(sizeof(Row) + n * n * sizeof(float));
  float* a = row->values;
  for (i = 0; i < n * n; i++) row->values[i] = i + 1;
  for (i = 0; i < n; i++) {
    // Swift's type checker must get through this.
    for (j = 0; j < i; j++) a[n - i - 1] -= *(a + n * (n - i - 1) + (n - j - 1)) * a[n - j - 1];
  }
  for (k = 0; k < n; k++) {
    if (a[k] > 0) break;
  }
#if 0
  // A comment on code that is left out.
#endif
  int exponent;
  frexp(a[0], &exponent);
  printf("%g %g %d %d\n", a[0], *(a + n * n - 1), k, exponent);
  free(row);

  std::vector<std::string> words = {"ab", "cde"};
  for (auto word = words.begin(); word != words.end(); ++word) printf("%zu\n", word->size());
}

void aliases() {
  movingBounds();
  habits(3);
}
