// HIP's macros. smeltcc includes this file ahead of every HIP source.
#pragma once

// Sources that ask take their CUDA branch: warps have 32 lanes and inline assembly is PTX.
#undef __HIP_PLATFORM_AMD__
#undef __HIP_PLATFORM_HCC__
#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#ifndef __HIP_PLATFORM_NVCC__
#define __HIP_PLATFORM_NVCC__ 1
#endif

#ifdef __CUDA__
#define __HIP__ 1
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#endif

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#define __SMELT_HIP_HAS 1
#else
#define __SMELT_HIP_HAS 0
#endif

#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_DOUBLES__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_VOTE__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_BALLOT__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_3DGRID__ __SMELT_HIP_HAS
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ 0
