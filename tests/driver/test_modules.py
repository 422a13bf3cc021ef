"""Modules for the driver API: -ptx, -cubin and -fatbin, and what cuModuleLoad refuses."""

import pytest

import harness

KERNEL = """
#include <cstdio>
extern "C" __global__ void greet(int n) { printf("kernel %d\\n", n + (int)sqrtf(n)); }
void hostCodeIsLeftOut();
int main() { hostCodeIsLeftOut(); }
"""

# In C, as the driver API's users often are.
LOADER = """
#include <cuda.h>
#include <stdio.h>
int main(int argc, char** argv) {
  CUcontext context;
  CUmodule module;
  CUfunction greet;
  int n = 9;
  void* arguments[] = {&n};
  cuInit(0);
  cuCtxCreate(&context, 0, 0);
  CUresult status = cuModuleLoad(&module, argv[1]);
  if (status == CUDA_SUCCESS) status = cuModuleGetFunction(&greet, module, "greet");
  if (status == CUDA_SUCCESS) status = cuLaunchKernel(greet, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
  cuCtxDestroy(context);
  printf("status %d\\n", status);
}
"""

pytestmark = pytest.mark.xdist_group("modules")


@pytest.fixture(scope="module")
def folder(smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    (folder / "greet.cu").write_text(KERNEL)
    (folder / "load.c").write_text(LOADER)
    smeltcc("load.c", "-lcuda", "-o", "load", cwd=folder)
    smeltcc("-ptx", "greet.cu", cwd=folder)
    return folder


def load(folder, data, backend="cpu"):
    (folder / "given").write_bytes(data)
    return harness.run_on(backend, folder / "load", folder / "given")


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_a_module_runs(folder, backend):
    module = (folder / "greet.ptx").read_bytes()
    assert b"\0" not in module
    assert load(folder, module, backend).stdout == "kernel 12\nstatus 0\n"


@pytest.mark.parametrize("kind", ["cubin", "fatbin"])
def test_each_option_writes_the_same(folder, smeltcc, kind):
    smeltcc(f"-{kind}", "greet.cu", cwd=folder)
    assert (folder / f"greet.{kind}").read_bytes() == (folder / "greet.ptx").read_bytes()


def test_windows_line_ends_do_no_harm(folder):
    module = (folder / "greet.ptx").read_bytes().replace(b"\n", b"\r\n")
    assert load(folder, module).stdout == "kernel 12\nstatus 0\n"


@pytest.mark.parametrize(
    ("damage", "status", "message"),
    [
        (lambda _: b".version 8.0\n.target sm_70\n", 218, "another compiler made"),
        (lambda _: b"\x7fELF\x02\x01\x01", 209, "another compiler made"),
        (lambda module: module[: len(module) // 2], 200, "cut short"),
        (lambda module: module.replace(b"format 1", b"format 2"), 200, "has format 2"),
        (lambda module: module.replace(b"image 5", b"image x"), 200, "damaged"),
    ],
)
def test_what_is_refused(folder, damage, status, message):
    result = load(folder, damage((folder / "greet.ptx").read_bytes()))
    assert result.stdout == f"status {status}\n"
    assert message in result.stderr


def test_a_managed_variable_is_an_error_at_its_line(smeltcc, tmp_path):
    (tmp_path / "a.cu").write_text("\n__managed__ int x;\n__global__ void f() { x++; }\n")
    result = smeltcc("-ptx", "a.cu", cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert "a.cu:2" in result.stderr
    assert not (tmp_path / "a.ptx").exists()
