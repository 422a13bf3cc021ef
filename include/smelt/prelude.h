// What smeltcc includes ahead of every CUDA source. It is found on the system's search path, so the
// program's warning flags do not apply, under a name that no header of the program's will hide.
#pragma once

#include "../cuda_runtime.h"
