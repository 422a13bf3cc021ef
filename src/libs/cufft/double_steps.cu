#include "libs/cufft/steps.cuh"

template void smelt::cufft::launchStep<double>(const Step&, const void*, void*, cudaStream_t);
