"""Source that nvcc takes and plain Clang does not. Each program prints 42."""

import pytest

PROGRAMS = {
    "spaces named once": """
        __host__ __device__ int half();
        int half() { return 21; }
        template <class T> struct Box { __device__ T get() const; };
        template <class T> T Box<T>::get() const { return half(); }
        __global__ void fill(int* out);
        void fill(int* out) { *out = Box<int>().get() + half(); }
        int onHost = half();
    """,
    "spaces named last": """
        int answer();
        __host__ __device__ int answer() { return 42; }
        void fill(int* out);
        __global__ void fill(int* out) { *out = answer(); }
    """,
    "specialisation": """
        template <int N> __device__ int pick() { return 0; }
        template <> int pick<1>() { return 42 + threadIdx.x; }
        template <class T> __host__ __device__ T zero() { return 1; }
        template <> __device__ int zero() { return threadIdx.x; }
        __global__ void fill(int* out) { *out = pick<1>() + zero<int>(); }
    """,
    "host code that no kernel reaches": """
        #include <string>
        struct Name { std::string text; __host__ __device__ Name() = default; } name;
        __host__ __device__ void check(bool good) { if (!good) throw name; }
        __global__ void fill(int* out) { *out = 42; }
    """,
    "shared array of a class": """
        struct Cell { int n; __device__ Cell() : n(0) {} };
        __global__ void fill(int* out) {
          __shared__ Cell cells[2];
          __device__ __shared__ int two;
          cells[1].n = 21, two = 2;
          __syncthreads();
          *out = cells[1].n * two;
        }
    """,
    "shared object of a class": """
        template <class T> struct Cell { T n = 0; };
        template <int N> __device__ int count(bool first) {
          __shared__ Cell<int> cell;
          return cell.n = N + (first ? 0 : cell.n);
        }
        __global__ void fill(int* out) {
          __shared__ dim3 extent;
          extent.y = count<14>(true);
          *out = extent.y + count<14>(false);
        }
    """,
    "shared object of any class, anywhere": """
        struct Counted { int n; __device__ ~Counted() { n = -1; } };
        template <class T> struct Cell { T n = 0; };
        namespace outer { __shared__ Cell<int> cell; }
        template <class T> __device__ void* place() { __shared__ Cell<T> cell; return &cell; }
        __device__ int& counted() { __shared__ Counted one; return one.n; }
        __global__ void fill(int* out) {
          *(short*)place<short>() = 2, outer::cell.n = 10, counted() = 30;
          *out = *(short*)place<short>() + outer::cell.n + counted();
        }
    """,
    "templates that are checked late": """
        __device__ int choose(double) { return 2; }
        template <class T> __device__ int sound(T x) { return choose(1) * x; }
        __device__ int choose(int) { return 1000; }
        template <class T> struct Box {
          int unused() { return this->missing; }
          __device__ int get(T x) { return declaredLater(x); }
        };
        __device__ int declaredLater(int x) { return x + 2; }
        __global__ void fill(int* out) { *out = Box<int>().get(sound(20)); }
    """,
    "explicit instantiation": """
        template <class T> __global__ void kernel(T*) {}
        template <class T> __device__ T* same(T* p) { return p; }
        template <class T> __host__ __device__ T twice(T x) { return 2 * x; }
        #define MAKE(T) template void kernel<T>(T*); template T* same(T*);
        MAKE(int) MAKE(float)
        template int twice<int>(int);
        template <class T> struct Box {
          __host__ __device__ void show() { puts(""); }
          __host__ __device__ T get() { return 21; }
        };
        template struct Box<int>;
        __global__ void fill(int* out) { *same(out) = twice(Box<int>().get()); }
    """,
    "jump past an initialisation": """
        __global__ void fill(int* out) {
          switch (blockDim.x) {
            case 0: int unused = 1;
            case 1: *out = 42;
          }
          if (threadIdx.x == 0) goto done;
          dim3 extent(7);
          *out = extent.x;
        done:;
        }
    """,
    "a variable named by a string": """
        __constant__ int most;
        static __device__ char rest[4] = {'m', 'o', 's', 't'};
        __global__ void fill(int* out) { *out = most + rest[0] + rest[1]; }
        #include <cuda.h>
        struct Setup {
          Setup() {
            const int forty = 40;
            assert(int(cudaMemcpyToSymbol("most", &forty, 4)) == CUDA_SUCCESS);
            cudaMemcpyToSymbol("rest", "\\1", 1);
            cudaMemcpyToSymbol(rest, "\\1", 1, 1);
            assert(cudaMemcpyToSymbol("none", &forty, 4) == cudaErrorInvalidSymbol);
          }
        } setup;
    """,
    "stray pragma, narrowing and register": """
        struct Old { static const float half = 0.5; void f(bool b) throw(int) { b++; } };
        #define UNROLL #pragma unroll 2
        __global__ void fill(int* out) {
        #pragma unroll
          register int parts[] = {threadIdx.x + 40, 2};
          UNROLL
        #pragma unroll
          for (int i = 0; i < 2; i++) *out = parts[i] + i * parts[0];
        }
    """,
    "declval": """
        template <class T> using Sum = decltype(std::declval<T>() + 1);
        template <class T> __device__ Sum<T> next(T x) { return x + 1; }
        __global__ void fill(int* out) { *out = next(decltype(std::declval<short>() * 1)(41)); }
    """,
    "a host function that the device pass could not compile": """
        #ifdef __CUDA_ARCH__
        #define BITS(x) __popc(x)
        #else
        #define BITS(x) __builtin_popcount(x)
        extern const dim3 blockDim;
        #endif
        __managed__ int total;
        template <class F> __global__ void call(F f) { total = f(); }
        int prepare(int n);
        int prepare(int n) {
          call<<<{1, 1}, {1}>>>([=] __device__ { return n; });
          return BITS(n);
        }
        int prepared = prepare(42);
        __global__ void fill(int* out) { *out = total; }
    """,
    "kernels that the host pass could not compile": """
        #ifdef __CUDA_ARCH__
        #define BOTH __host__ __device__
        __device__ int whole(float x) { return x; }
        #else
        #define BOTH
        #endif
        BOTH int twice(int x) { return 2 * x; }
        __managed__ int total;
        namespace inner { template <class T> __global__ void set(T x) { total = whole(x); } }
        int prepared = (inner::set<<<1, 1>>>(21.f), 0);
        __global__ void fill(int* out) { *out = twice(total); }
    """,
    "pointers as numbers": """
        __device__ int kind(const void*) { return 1; }
        __device__ int kind(const char*) { return 1000; }
        int corner(int n, const int* data) {
          int(*rows)[n] = (int(*)[n])data;
          rows = (int(*)[n])(data + 1);
          int zeros[n][n] = {{0}};
          return rows[1][1] + zeros[1][1];
        }
        const int table[] = {0, 0, 0, 0, 4};
        int shown = printf("%d", corner(2, table));
        #define AT(p, n) *static_cast<const int*>(n + p - 4)
        __global__ void fill(int* out) {
          const int parts[] = {-10, 0, 3};
          const void *first = parts, *last = first;
          last += 9, --last;
          *out = AT(first, 4) + AT(last, 4) + kind(first + 1) + (last - first) + (int)out % 4;
        }
    """,
    "built-in variables used whole": """
        __device__ int kind(uint3) { return 30; }
        __device__ int kind(dim3) { return 5; }
        __global__ void fill(int* out) {
          auto extent = blockDim;
          extent.y += 6;
          *out = kind(threadIdx) + kind(gridDim) + extent.y + (*out ? threadIdx : blockIdx).x;
        }
    """,
    "extern variable with no definition": """
        extern __constant__ int parts[2];
        const int given[] = {40, 2};
        int copied = cudaMemcpyToSymbol(parts, given, sizeof given);
        __global__ void fill(int* out) { *out = parts[0] + parts[1]; }
    """,
    "pipeline": """
        #include <cuda_pipeline.h>
        #include <device_types.h>
        __device__ __align__(8) int given[] = {30, 0x70c};
        __global__ void fill(int* out) {
          __shared__ int2 kept;
          __pipeline_memcpy_async(&kept, given, 8, 3);
          __pipeline_commit();
          __pipeline_wait_prior(0);
          *out = kept.x + kept.y;
        }
    """,
    "type punning": """
        __device__ __noinline__ int overwrite(int* whole, float* real) {
          *whole = 1;
          *real = 0;
          return *whole;
        }
        __global__ void fill(int* out) { *out = 42 + overwrite(out, (float*)out); }
    """,
}


@pytest.mark.parametrize("source", PROGRAMS.values(), ids=PROGRAMS)
def test_program(project, source):
    project.write_program("a.cu", source)
    assert project.output_of("a.cu", "-O3") == "42"


def test_overloads_for_each_side_stay_apart(project):
    project.write_program(
        "a.cu",
        """
        __host__ int side() { return 1; }
        __device__ int side() { return 2; }
        int shown = printf("%d", side());
        __global__ void fill(int* out) { *out = side(); }
        """,
    )
    assert project.output_of("a.cu") == "12"


def test_host_integers_wrap(project):
    project.write("a.cu", 'int main(int n, char**) { printf("%d", n + INT_MAX < n); }')
    assert project.output_of("a.cu", "-O3") == "1"


def test_host_rounds_to_bfloat(project):
    project.write(
        "a.cu",
        """
        int main(int n, char**) {
          const __bf16 tie = n * 257.0f, above = n * 257.000000001;
          printf("%g %g", double(float(tie)), double(float(above)));
        }
        """,
    )
    assert project.output_of("a.cu") == "256 258"


def test_split_launch_brackets(project):
    project.write(
        "a.cu",
        """
        template <class T> struct Box {};
        template <class T> void operator<<(Box<T>, int) {}
        template <> void operator<< <int>(Box<int>, int) {}
        template <class T> __global__ void say(T) { printf("<< < %d >> >", blockDim.x); }
        int main() {
          say<int> << <8 >> 3, sizeof(Box<Box<char>>) >> >(0);
          say<< <1, 1>>
          >(Box<Box<Box<int> > >());
          cudaDeviceSynchronize();
          printf("%d", __LINE__);
        }
        """,
    )
    assert project.output_of("a.cu") == "<< < 1 >> >" * 2 + "10"


def test_main_needs_no_type(project):
    project.write("a.cpp", '#include <stdio.h>\nmain() { printf("42"); }')
    assert project.output_of("a.cpp") == "42"
