// HIP's math functions.
#pragma once

#include "hip_runtime.h"
