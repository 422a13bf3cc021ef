"""HIP sources, and the name hipcc."""

import pytest

import harness

HIPCC = harness.BUILD / "bin" / "hipcc"

PROGRAM = """
    #if !defined(__HIPCC__) || !defined(__HIP__)
    #error not HIP
    #endif
    #include <hip/hip_cooperative_groups.h>
    #include <hip/hip_fp16.h>
    #include <hip/hip_runtime.h>

    __constant__ int offset;
    __device__ float most;
    __device__ double least;
    __device__ size_t count = 100;
    __host__ __device__ int side() {
    #if __HIP_DEVICE_COMPILE__
      return 1;
    #else
      return 0;
    #endif
    }
    // The program's own operator comes before the header's.
    __device__ int2 operator*(const int2& a, const int2& b) { return {a.x * b.y, 0}; }

    template <class T, int Step>
    __global__ void work(T* out) {
      HIP_DYNAMIC_SHARED(T, shared)
      shared[hipThreadIdx_x] = __shfl_down(hipThreadIdx_x * 1.0, Step) + offset;
      auto votes = __ballot(__lane_id() < 3);
      static_assert(sizeof votes == 8);
      atomicMax(&most, hipThreadIdx_x * 0.5f);
      atomicMin(&least, 7.0 - hipThreadIdx_x);
      atomicSub(&count, 2);
      cooperative_groups::this_thread_block().sync();
      if (hipThreadIdx_x != 0) return;
      float4 v = make_float4(1, 2, 3, 4);
      v += 2 * v - v / v;
      out[0] = shared[1] + 2 * most + least + count;
      out[1] = votes + side() * hipBlockDim_x;
      out[2] = v.w + __half2float(__float2half(1)) + (v == -v);
      out[3] = (make_int2(2, 3) * make_int2(4, 5)).x;
    }

    int main() {
      int *device, *host, ten = 10, pair[] = {PAIR};
      hipDeviceProp_t properties;
      hipGetDeviceProperties(&properties, 0);
      hipMalloc(&device, 16);
      hipHostMalloc(&host, 16);
      hipMemcpyToSymbol(HIP_SYMBOL(offset), &ten, sizeof ten);
      hipLaunchKernelGGL(HIP_KERNEL_NAME(work<int, 2>), 1, properties.warpSize, 128, 0, device);
      hipMemcpyDtoH(host, device, 16);
      printf("%d %d %d %d %d %d ", host[0], host[1], host[2], host[3], side(), pair[1]);
      printf("%s", hipGetErrorName(hipSetDevice(-1)));
      return hipHostFree(host);
    }
"""


def test_hipcc(project):
    project.write("a.cpp", PROGRAM)
    flags = "--offload-arch=gfx90a -munsafe-fp-atomics -O3 -Wall -Werror -fgpu-rdc -DPAIR=4,5"
    project.run(HIPCC, *flags.split(), "a.cpp", "-lamdhip64")
    for backend in harness.TEST_BACKENDS:
        printed = harness.run_on(backend, project.folder / "a.out").stdout
        assert printed == "56 39 12 10 0 5 hipErrorInvalidDevice"


def test_libraries_and_driver_calls(project):
    project.write(
        "a.hip",
        """
        #include <hip/hip_complex.h>
        #include <hipblas/hipblas.h>
        #include <hiprand/hiprand_kernel.h>
        __global__ void draw(float* out) {
          hiprandState state;
          hiprand_init(7, 0, 0, &state);
          *out = hiprand_uniform(&state) * hipCabsf(make_hipComplex(0, 1));
        }
        int main() {
          int major, minor;
          hipDeviceComputeCapability(&major, &minor, 0);
          float *x, sum;
          hipMallocManaged(&x, 20);
          hipMemsetD32(x, 0x40400000, 3);
          hipblasHandle_t handle;
          hipblasCreate(&handle);
          hipblasSdot(handle, 3, x, 1, x, 1, &sum);
          hiprandGenerator_t generator;
          hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_XORWOW);
          hiprandSetPseudoRandomGeneratorSeed(generator, 7);
          hiprandGenerateUniform(generator, x + 3, 1);
          draw<<<1, 1>>>(x + 4);
          hipDeviceSynchronize();
          printf("%d %g %d", major, sum, x[3] > 0 && x[3] == x[4]);
        }
        """,
    )
    assert project.output_of("a.hip", "-lhipblas", "-lhiprand") == "7 27 1"


@pytest.mark.slow
def test_hipcub(project):
    project.write_program(
        "a.hip",
        """
        #include <hipcub/hipcub.hpp>
        __global__ void fill(int* out) {
          int parts[] = {40, 2};
          *out = hipcub::BlockReduce<int, 1>().Sum(parts);
        }
        """,
    )
    assert project.output_of("a.hip") == "42"


def test_a_hip_file_is_hip_under_any_name_of_the_compiler(project):
    project.write_program("a.hip", "__global__ void fill(int* out) { *out = __HIP__ + 41; }")
    assert project.output_of("a.hip") == "42"


def test_a_code_object_is_a_module(project):
    project.write("k.hip", 'extern "C" __global__ void fill(int* out) { *out = __HIP__ + 41; }')
    project.write(
        "a.cpp",
        """
        #include <hip/hip_gl_interop.h>
        #include <stdio.h>
        int main() {
          hipModule_t module;
          hipFunction_t fill;
          int *out, value = 0;
          void* arguments[] = {&out};
          hipMalloc(&out, sizeof value);
          hipModuleLoad(&module, "k.co");
          hipModuleGetFunction(&fill, module, "fill");
          hipModuleLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
          hipMemcpyDtoH(&value, out, sizeof value);
          hipError_t error = hipGLGetDevices(0, 0, 0, hipGLDeviceListAll);
          printf("%d %d", value, error == hipErrorInvalidGraphicsContext);
        }
        """,
    )
    project.run(HIPCC, "--genco", "k.hip", "-o", "k.co")
    project.run(
        "c++", "a.cpp", f"-I{harness.BUILD}/include", f"-L{harness.BUILD}/lib", "-lamdhip64"
    )
    assert project.run("./a.out").stdout == "42 1"


def test_the_host_api_is_c(project):
    project.write(
        "a.c",
        """
        #include <hip/hip_runtime_api.h>
        int main(void) {
          hipDeviceProp_t properties;
          return hipGetDeviceProperties(&properties, 0) != hipSuccess || properties.warpSize != 32;
        }
        """,
    )
    project.run("cc", "a.c", f"-I{harness.BUILD}/include", f"-L{harness.BUILD}/lib", "-lamdhip64")
    assert project.run("./a.out", check=False).returncode == 0
