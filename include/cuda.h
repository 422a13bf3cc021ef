// The toolkit version. Smelt has no driver API; most programs include this header without using it.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION 12000
#endif
