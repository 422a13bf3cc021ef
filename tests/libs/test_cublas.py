"""What the cuBLAS sweep cannot show: C programs, the other interfaces, and Smelt's own messages."""

import sys

import pytest

import harness

HEADERS = ["cublas_v2.h", "cublas.h", "cublasLt.h", "cublasXt.h", "cuComplex.h"]

LEGACY = r"""
#include <cublas.h>
#include <stdio.h>
int main(void) {
  float host[4] = {1, 2, 3, 4}, *a, *c;
  cublasInit();
  cublasAlloc(4, sizeof(float), (void**)&a);
  cublasAlloc(4, sizeof(float), (void**)&c);
  cublasSetVector(4, sizeof(float), host, 1, a, 1);
  cublasSgemm('t', 'N', 2, 2, 2, 2.0f, a, 2, a, 2, 0.0f, c, 2);
  cublasStrmm('R', 'u', 'n', 'U', 2, 2, 1.0f, a, 2, c, 2);
  cublasGetMatrix(2, 2, sizeof(float), c, 2, host, 2);
  printf("%g %g %g %g, ", host[0], host[1], host[2], host[3]);
  printf("%g %d, ", cublasSdot(4, a, 1, a, 1), cublasIsamax(4, c, 1));
  printf("%g, ", cuCimagf(cublasCdotu(2, (cuComplex*)a, 1, (cuComplex*)a, 1)));
  cublasSgemm('x', 'N', 2, 2, 2, 2.0f, a, 2, a, 2, 0.0f, c, 2);
  printf("%s ", cublasGetStatusName(cublasGetError()));
  printf("%d", cublasGetError());
  return cublasFree(a) + cublasFree(c) + cublasShutdown();
}
"""

PRESENT = r"""
#include <cublasLt.h>
#include <cublasXt.h>
#include <stdio.h>
int main(void) {
  const cublasOperation_t plain = CUBLAS_OP_N;
  const double a[6] = {1, 2, -1, 3, 4, -1}, two = 2, zero = 0;
  double c[6] = {1, 1, 9, 1, 1, 9}, *device;
  cublasXtHandle_t xt;
  cublasHandle_t handle;
  int i;
  cublasXtCreate(&xt);
  cublasXtDgemm(xt, plain, CUBLAS_OP_T, 2, 2, 2, &two, a, 3, a, 3, &two, c, 3);
  for (i = 0; i < 6; i++) printf("%g ", c[i]);

  /* With alpha 0 the operands are not read, and an earlier error stays for the program. */
  cublasCreate(&handle);
  cudaMalloc((void**)&device, sizeof c);
  cublasSetVector(6, sizeof(double), c, 1, device, 1);
  cudaSetDevice(99);
  printf("%d ", cublasDgemm(handle, plain, plain, 2, 2, 2, &zero, 0, 2, 0, 2, &two, device, 3));
  printf("%s ", cudaGetErrorName(cudaGetLastError()));
  cublasGetVector(1, sizeof(double), device, 1, c, 1);
  printf("%g", c[0]);

  for (i = 0; i < 2; i++) {
    printf(" %d", cublasGemmEx(handle, plain, plain, 2, 2, 2, &two, device, CUDA_C_8I, 2, device,
                               CUDA_C_8I, 2, &two, device, CUDA_C_32F, 2, CUBLAS_COMPUTE_32F,
                               CUBLAS_GEMM_DEFAULT));
  }
  return cublasXtDestroy(xt) + cublasDestroy(handle);
}
"""


def run_c_program(folder, text, backend):
    """Builds with the host's C compiler, and names the libraries in the unhelpful order."""
    (folder / "a.c").write_text(text)
    folders = [f"-I{harness.BUILD}/include", f"-L{harness.BUILD}/lib64"]
    harness.run("cc", "a.c", *folders, "-lcudart", "-lcublas", cwd=folder)
    return harness.run_on(backend, folder / "a.out", env={"CUDA_PATH": harness.BUILD})


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("language", [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]], ids=str)
def test_the_hosts_compiler_takes_the_header(header, language):
    flags = ["-Wall", "-Werror", "-fsyntax-only", f"-I{harness.BUILD}/include"]
    harness.run("cc", *language, *flags, "-include", header, "/dev/null")


def test_the_legacy_interface(tmp_path):
    output = run_c_program(tmp_path, LEGACY, "metal").stdout
    assert output == "10 22 52 116, 30 4, 28, CUBLAS_STATUS_INVALID_VALUE 0"


def test_host_matrices_unread_operands_and_unsupported_modes(tmp_path):
    result = run_c_program(tmp_path, PRESENT, "cpu")
    assert result.stdout == "22 30 9 30 42 9 0 cudaErrorInvalidDevice 44 15 15"
    assert result.stderr == "smelt: cublasGemmEx does not support complex integers\n"


def test_the_benchmark_runs():
    script = harness.ROOT / "bench" / "library.py"
    result = harness.run(
        sys.executable, script, "cublas", "--shrink=64", env={"SMELT_BACKEND": "cpu"}
    )
    assert "float NN 64x64x64" in result.stdout
