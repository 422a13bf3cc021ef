#include <metal_stdlib>

struct TripleArguments {
  device int* values;
};

kernel void triple(constant TripleArguments& arguments [[buffer(0)]],
                   uint i [[thread_position_in_grid]]) {
  arguments.values[i] *= 3;
}

kernel void increment(device int* values [[buffer(0)]], uint i [[thread_position_in_grid]]) {
  values[i] += 1;
}
