// A library: it has no main. Client.swift uses it.
#include <stdexcept>

enum class Axis { X, Y };

struct Box {
  float sides[2];
  int copies = 1;
};

float unit = 1;

__global__ void measure(const Box* boxes, float* areas, float unit, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) areas[i] = boxes[i].sides[0] * boxes[i].sides[1] * boxes[i].copies * unit;
}

static int blocksFor(int count) { return (count + 31) / 32; }

class Ruler {
 public:
  explicit Ruler(int capacity);
  ~Ruler();
  float area(Box box);

 private:
  Box* boxes_;
  float* areas_;
};

Ruler::Ruler(int capacity) {
  cudaMalloc(&boxes_, capacity * sizeof(Box));
  cudaMalloc(&areas_, capacity * sizeof(float));
}

Ruler::~Ruler() {
  cudaFree(boxes_);
  cudaFree(areas_);
}

float Ruler::area(Box box) {
  cudaMemcpy(boxes_, &box, sizeof box, cudaMemcpyHostToDevice);
  measure<<<blocksFor(1), 32>>>(boxes_, areas_, unit, 1);
  float result = 0;
  cudaMemcpy(&result, areas_, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}

float side(const Box& box, Axis axis) { return box.sides[axis == Axis::X ? 0 : 1]; }

// The goto keeps it in C++.
int halvings(int value) {
  if (value < 1) throw std::invalid_argument("not positive");
  int count = 0;
again:
  if (value == 1) return count;
  value /= 2;
  ++count;
  goto again;
}
