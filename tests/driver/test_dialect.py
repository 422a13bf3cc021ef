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
        __global__ void fill(int* out) { *out = pick<1>(); }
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
    "stray pragma, narrowing and register": """
        __global__ void fill(int* out) {
        #pragma unroll
          register int parts[] = {threadIdx.x + 40, 2};
          *out = parts[0] + parts[1];
        }
    """,
    "declval": """
        template <class T> using Sum = decltype(std::declval<T>() + 1);
        template <class T> __device__ Sum<T> next(T x) { return x + 1; }
        __global__ void fill(int* out) { *out = next(decltype(std::declval<short>() * 1)(41)); }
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
