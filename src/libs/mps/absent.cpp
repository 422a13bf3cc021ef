// The whole route, on a system without Metal.
#include "libs/mps/operations.h"

bool smelt::mps::smeltMpsTake(int32_t, Operation, const void*, cudaStream_t) { return false; }
