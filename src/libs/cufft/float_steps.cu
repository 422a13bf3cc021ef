#include "libs/cufft/steps.cuh"

template void smelt::cufft::launchStep<float>(const Step&, const void*, void*, cudaStream_t);
