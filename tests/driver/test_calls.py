"""Calls that cannot be completed end the kernel with a message, never with a wrong answer."""

import pytest

import harness

REPORT = """
int main() {
  int *device, value = -1;
  cudaMalloc(&device, sizeof value);
  launch(device);
  cudaError_t status = cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  printf("%s %d", cudaGetErrorName(status), value);
}
"""

DEEP = """
__device__ int chain(int n) { return n == 0 ? 1 : chain(n - 1) % 1000 * 3 + n; }
__global__ void fill(int* out, int depth) { *out = chain(depth); }
void launch(int* out) { fill<<<2, 40>>>(out, 500); }
"""


@pytest.mark.parametrize("backend", harness.TEST_BACKENDS)
def test_the_stack_overflows_until_it_is_raised(project, run_on, backend):
    project.write("a.cu", DEEP + REPORT)
    project.smeltcc("a.cu", "-o", "small")
    result = run_on(backend, project.folder / "small")
    assert result.stdout == "cudaErrorLaunchFailure -1"
    assert result.stderr.count("more than 4096 bytes of stack") == 1

    expected = 1
    for n in range(1, 501):
        expected = expected % 1000 * 3 + n
    project.smeltcc("a.cu", "--device-stack=16384", "-o", "large")
    assert run_on(backend, project.folder / "large").stdout == f"cudaSuccess {expected}"


@pytest.mark.parametrize("size", ["0", "-1", "4k", "262145"])
def test_bad_stack_sizes(project, size):
    project.write_program("a.cu")
    (error,) = project.errors_of("a.cu", f"--device-stack={size}")
    assert "a number of bytes" in error


@pytest.mark.parametrize(
    ("function", "output"), [("common", "cudaSuccess 1"), ("own", "cudaErrorLaunchFailure -1")]
)
def test_pointer_from_another_file(project, function, output):
    header = """
        using Getter = int (*)();
        __device__ inline int common() { return 1; }
        static __device__ int own() { return OWN; }
        """
    project.write("getters.h", header)
    project.write(
        "maker.cu",
        f"""
        #define OWN 2
        #include "getters.h"
        __global__ void choose(Getter* getter) {{ *getter = {function}; }}
        void make(Getter* getter) {{ choose<<<1, 1>>>(getter); }}
        """,
    )
    user = """#define OWN 3
        #include "getters.h"
        __device__ Getter known[] = {common, own};
        void make(Getter*);
        __global__ void use(Getter* getter, int* out) { *out = (*getter)(); }
        void launch(int* out) {
          Getter* getter;
          cudaMalloc(&getter, sizeof *getter);
          make(getter);
          use<<<1, 1>>>(getter, out);
        }
        """
    project.write("user.cu", user + REPORT)
    project.smeltcc("maker.cu", "user.cu", "-o", "program")
    result = project.run("./program")
    assert result.stdout == output
    assert ("no function of its own source file" in result.stderr) == (function == "own")
