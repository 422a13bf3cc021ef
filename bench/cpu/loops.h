// The work of three programs of bench/workloads, as one writes it for processors.
#pragma once

#include <vector_types.h>

void triad(float* a, const float* b, const float* c, float scalar, int n);
void diffuse(const float* in, float* out, int side, float rate);
void accelerate(const float4* bodies, float3* accelerations, int n, float softening);
