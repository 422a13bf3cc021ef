"""Linking device code at run time, through nvJitLink and through cuLinkComplete."""

import pytest

import harness

# Both have a `calls` of their own.
SOURCES = {
    "caller.cu": """
extern __device__ int scale;
static __device__ int calls = 100;
__host__ __device__ int triple(int);
extern "C" __global__ void greet() { printf("%d\\n", triple(scale) + ++calls); }
""",
    "callee.cu": """
__device__ int scale = 7;
static __device__ int calls = 1000;
__device__ int counted(int x) { return x + ++calls; }
__host__ __device__ int triple(int x) {
#ifdef __CUDA_ARCH__
  return counted(3 * x);
#else
  return 0;
#endif
}
""",
    "whole.cu": """
__device__ int counted(int x) { return x + 1; }
extern "C" __global__ void greet() { printf("%d\\n", counted(4)); }
""",
}

# link LINKER FILE...: links the files, after compiling those that are sources, and runs `greet`.
LINK = r"""
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>
static char data[1 << 22], errors[4096];
static void check(int status) {
  if (status != 0) printf("status %d\n%s", status, errors), exit(0);
}
static size_t readInput(const char* path) {
  size_t bytes = fread(data, 1, sizeof data, fopen(path, "rb"));
  data[bytes] = 0;
  if (strstr(path, ".cu") == NULL) return bytes;
  const char* option = "-dlto";
  nvrtcProgram program;
  check(nvrtcCreateProgram(&program, data, path, 0, NULL, NULL));
  check(nvrtcCompileProgram(program, 1, &option));
  check(nvrtcGetLTOIRSize(program, &bytes));
  check(nvrtcGetLTOIR(program, data));
  return bytes;
}
static void* withNvJitLink(char** paths) {
  const char* options[] = {"-lto", "-arch=sm_70", **paths == '-' ? *paths++ : "-O3"};
  nvJitLinkHandle link;
  size_t bytes = 1;
  int status = nvJitLinkCreate(&link, 3, options);
  for (; *paths && status == 0; ++paths)
    status = nvJitLinkAddData(link, NVJITLINK_INPUT_ANY, data, readInput(*paths), *paths);
  if (status == 0) status = nvJitLinkComplete(link);
  nvJitLinkGetErrorLog(link, errors);
  check(status);
  nvJitLinkGetErrorLogSize(link, &bytes);
  check(bytes != 0);
  check(nvJitLinkGetLinkedCubin(link, data));
  return data;
}
static void* withCuLink(char** paths) {
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {errors, (void*)sizeof errors}, *module;
  CUlinkState link;
  check(cuLinkCreate(2, options, values, &link));
  for (; *paths; ++paths) {
    CUjitInputType type = strstr(*paths, ".a") ? CU_JIT_INPUT_LIBRARY : CU_JIT_INPUT_PTX;
    check(cuLinkAddFile(link, type, *paths, 0, NULL, NULL));
  }
  check(cuLinkComplete(link, &module, NULL));
  return module;
}
int main(int argc, char** argv) {
  CUmodule module;
  CUfunction greet;
  void* image = data;
  if (strcmp(argv[1], "none") == 0) readInput(argv[2]);
  else image = (strcmp(argv[1], "cuLink") == 0 ? withCuLink : withNvJitLink)(argv + 2);
  check(cuModuleLoadData(&module, image));
  check(cuModuleGetFunction(&greet, module, "greet"));
  check(cuLaunchKernel(greet, 1, 1, 1, 1, 1, 1, 0, 0, NULL, NULL));
  check(cuCtxSynchronize());
}
"""
JOINED = f"{3 * 7 + 1001 + 101}\n"

pytestmark = pytest.mark.xdist_group("linking")


@pytest.fixture(scope="module")
def link(smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linking")
    for name, text in {**SOURCES, "link.c": LINK, "foreign.ptx": ".version 8.0\n"}.items():
        (folder / name).write_text(text)
    smeltcc("link.c", "-lcuda", "-lnvrtc", "-lnvJitLink", "-o", "link", cwd=folder)
    smeltcc("-ptx", "-rdc=true", "caller.cu", cwd=folder)
    smeltcc("-lib", "-rdc=true", "callee.cu", "-o", "callee.a", cwd=folder)
    smeltcc("-ptx", "whole.cu", cwd=folder)

    def run(linker, *names, backend="cpu"):
        words = [name if name.startswith("-") else folder / name for name in names]
        env = {"SMELT_CACHE_DIR": folder / "cache", "CUDA_PATH": harness.BUILD}
        return harness.run_on(backend, folder / "link", linker, *words, env=env)

    return run


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_nvjitlink_joins_what_nvrtc_and_smeltcc_make(link, backend):
    assert link("nvJitLink", "caller.ptx", "callee.cu", backend=backend).stdout == JOINED


@pytest.mark.parametrize("backend", ["cpu", "metal"])
def test_the_driver_api_joins_a_module_and_a_library(link, backend):
    assert link("cuLink", "caller.ptx", "callee.a", backend=backend).stdout == JOINED


def test_one_whole_module_passes_through(link):
    assert link("cuLink", "whole.ptx").stdout == "5\n"


def test_functions_are_private_without_rdc(link):
    assert link("nvJitLink", "whole.ptx", "callee.cu").stdout == "5\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["nvJitLink", "caller.ptx"], 5, "caller.cu:5"),
        (["cuLink", "caller.ptx"], 218, "caller.cu:5"),
        (["nvJitLink", "whole.ptx", "whole.ptx"], 5, "'greet': symbol multiply defined"),
        (["nvJitLink", "foreign.ptx"], 3, "foreign.ptx' holds no device code of Smelt's"),
        (["nvJitLink", "-unheard-of", "whole.ptx"], 1, "unknown option '-unheard-of'"),
    ],
)
def test_the_log_says_why_a_link_fails(link, words, status, message):
    first, log = link(*words).stdout.split("\n", 1)
    assert first == f"status {status}"
    assert message in log


@pytest.mark.parametrize(
    ("words", "message"),
    [(["none", "caller.ptx"], "join them"), (["cuLink", "foreign.ptx"], "another compiler made")],
)
def test_what_the_driver_api_refuses(link, words, message):
    result = link(*words)
    assert result.stdout == "status 218\n"
    assert message in result.stderr
