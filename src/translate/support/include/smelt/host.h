// What nvcc gives every source file unasked, as far as host code can use it.
#pragma once
#pragma GCC system_header

#define __SMELT_TRANSLATED__

#include <smelt/device/host_math.h>
#include <smelt/device/min_max.h>
#include <smelt/launch.h>
