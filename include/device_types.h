// A name that programs include. What the toolkit declares here is part of cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
