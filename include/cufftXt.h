// cuFFT's plans by element type. Callbacks and plans over several GPUs are absent.
#pragma once

#include <cufft.h>

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t* workSize,
                                cudaDataType executionType);
/// Only a transform from complex to complex heeds the direction.
cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction);

#ifdef __cplusplus
}
#endif
