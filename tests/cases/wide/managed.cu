// Managed linked lists that the host and the device take turns to relink and follow.
#include <cstdio>

static unsigned long long seed = 2920;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

constexpr int BUCKETS = 12, ENTRIES = 90;

struct Entry {
  int key;
  Entry* next;
};
struct Table {
  Entry* buckets[BUCKETS];
  Entry** largest;
};

__global__ void sortBuckets(Table* table) {
  Entry *sorted = nullptr, *&head = table->buckets[threadIdx.x];
  table->largest[threadIdx.x] = nullptr;
  while (Entry* e = head) {
    head = e->next;
    Entry** slot = &sorted;
    while (*slot && (*slot)->key < e->key) slot = &(*slot)->next;
    if (!*slot) table->largest[threadIdx.x] = e;
    e->next = *slot;
    *slot = e;
  }
  head = sorted;
}

__host__ __device__ unsigned digest(const Entry* e) {
  unsigned h = 0;
  for (; e; e = e->next) h = h * 37 + e->key;
  return h;
}

__global__ void digestAll(const Table* table, unsigned* total) {
  atomicAdd(total, digest(table->buckets[threadIdx.x]));
}

int main() {
  Table* table;
  unsigned* total;
  cudaMallocManaged(&table, sizeof *table);
  cudaMallocManaged(&total, sizeof *total);
  *table = {};
  cudaMallocManaged(&table->largest, BUCKETS * sizeof(Entry*));
  for (int round = 0; round < 3; round++) {
    Entry* batch;
    cudaMallocManaged(&batch, ENTRIES * sizeof *batch);
    for (int i = 0; i < ENTRIES; i++) {
      Entry*& head = table->buckets[i % BUCKETS];
      batch[i] = {int(lcg() % 10000), head};
      head = &batch[i];
    }
    *total = 0;
    sortBuckets<<<1, BUCKETS>>>(table);
    digestAll<<<1, BUCKETS>>>(table, total);
    cudaDeviceSynchronize();
    printf("round %d: device %08x host %08x largest %d\n", round, *total, digest(table->buckets[5]),
           table->largest[5]->key);
    for (int b = 0; b < BUCKETS; b++) {
      table->largest[b]->key -= 5000;
      table->buckets[b] = table->buckets[b]->next;
    }
  }
  return cudaGetLastError() != cudaSuccess;
}
