// Scales by a factor that the including file may choose.
#pragma once

#ifndef FACTOR
#define FACTOR 2
#endif

__device__ inline int scaled(int x) { return FACTOR * x; }

/// No kernel calls this.
__device__ inline int unused(int x) { return x; }

__device__ inline float mean(double a, double b) { return (a + b) / 2.0 * 0.1; }
