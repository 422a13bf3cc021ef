"""Device code that spans files: -rdc, -dc and -dlink."""

import pytest

import harness

HEADER = """
    struct Shape { __device__ virtual int sides() const = 0; };
    extern __device__ int counter;
    extern __constant__ int table[2];
    extern __managed__ int total;
    __host__ __device__ int twice(int);
    __device__ int next();
    template <class T> __device__ T halve(T);
    template <class T> __global__ void add(T x) { total += x; }
    void make(Shape** shape, int (**function)(int));
"""

LIBRARY = """
    #include <stdexcept>
    #include "shared.h"
    __device__ int counter = 1;
    __constant__ int table[2];
    __managed__ int total = 100;
    __host__ __device__ int twice(int x) { return 2 * x; }
    __host__ __device__ void fail() { throw std::runtime_error("only the host calls this"); }
    __device__ int next() { return counter++; }
    template <class T> __device__ T halve(T x) { return x / 2; }
    template __device__ int halve(int);
    struct Square : Shape { __device__ int sides() const override { return 4; } };
    static __device__ int own = 7;
    static __device__ int scale(int x) { return x * own; }
    static __global__ void work(Shape** shape, int (**function)(int)) {
      *shape = new Square;
      *function = scale;
      next();
    }
    void make(Shape** shape, int (**function)(int)) {
      work<<<1, 1>>>(shape, function);
      add<<<1, 1>>>(10);
    }
"""

MAIN = """
    #include "shared.h"
    static __device__ int own = 5;
    static __global__ void work(Shape** shape, int (**function)(int)) {
      printf("%d %d %d ", twice(table[1]), halve(18), next());
      printf("%d %d %d ", (*shape)->sides(), (*function)(3), own);
    }
    int main() {
      Shape** shape;
      int (**function)(int), values[] = {20, 21}, six = 6, count;
      cudaMalloc(&shape, sizeof *shape);
      cudaMalloc(&function, sizeof *function);
      cudaMemcpyToSymbol(table, values, sizeof values);
      cudaMemcpyToSymbol(own, &six, sizeof six);
      make(shape, function);
      work<<<1, 1>>>(shape, function);
      add<<<1, 1>>>(1);
      cudaMemcpyFromSymbol(&count, counter, sizeof count);
      cudaDeviceSynchronize();
      printf("%d %d", count, total);
    }
"""
PRINTED = "42 9 2 4 21 6 3 111"


def test_functions_variables_and_pointers_across_files(project):
    project.write("shared.h", HEADER)
    project.write("library.cu", LIBRARY)
    project.write("main.cu", MAIN)
    assert "is not defined" not in project.smeltcc("-dc", "main.cu", "library.cu").stderr
    project.smeltcc("-lib", "library.o", "-o", "libparts.a")
    inputs = ["main.o", "-L.", "-lparts"]
    assert project.output_of(*inputs) == PRINTED

    project.smeltcc("-dlink", *inputs, "-o", "link.o")
    assert project.output_of(*inputs, "link.o") == PRINTED

    host_link = ["c++", *inputs, f"-L{harness.BUILD}/lib64", "-lcudart", "-o", "hosted"]
    assert "dlink" in project.run(*host_link, check=False).stderr
    project.run(host_link[0], "link.o", *host_link[1:])
    for backend in harness.TEST_BACKENDS:
        assert harness.run_on(backend, project.folder / "hosted").stdout == PRINTED


def test_a_pointer_alone_joins_two_files(project):
    project.write(
        "a.cu",
        """
        static __device__ int answer() { return 42; }
        __global__ void store(int (**function)()) { *function = answer; }
        """,
    )
    project.write(
        "b.cu",
        """
        __global__ void store(int (**function)());
        __global__ void call(int (**function)()) { printf("%d", (*function)()); }
        int main() {
          int (**function)();
          cudaMalloc(&function, sizeof *function);
          store<<<1, 1>>>(function);
          call<<<1, 1>>>(function);
          return cudaDeviceSynchronize();
        }
        """,
    )
    assert project.output_of("-rdc=true", "a.cu", "b.cu") == "42"


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("", "a.cu:1:62: error: device function 'f()' is not defined in this file, nor in another"),
        ("__device__ int f() { return 1; } __device__ int x;", "'x': symbol multiply defined"),
    ],
    ids=["missing", "twice"],
)
def test_bad_link(project, other, message):
    project.write("a.cu", "__device__ int f(), x; __global__ void k(int* out) { *out += f(); }\n")
    project.write("b.cu", other)
    assert message in project.errors_of("-rdc=true", "-dlink", "a.cu", "b.cu")[0]


def test_device_link_for_apple(project, apple):
    project.write("a.cu", "__device__ int f(); __global__ void k(int* out) { *out = f(); }\n")
    project.write("b.cu", "__device__ int f() { return 1; }\n")
    project.smeltcc("-rdc=true", "-dlink", "a.cu", "b.cu", *apple)
    symbols = project.run(project.clang.with_name("llvm-nm"), "a_dlink.o").stdout
    assert "_Z1kPi.cpu" in symbols
