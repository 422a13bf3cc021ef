"""A cache that is damaged, read-only or being filled by another process does no harm."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import harness

# Python compiles through the same code, and keeps its results in the same place.
USES_NVRTC = r"""
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
int main() {
  static char text[1 << 20];
  nvrtcProgram program;
  CUcontext context;
  CUmodule module;
  CUfunction fill;
  CUdeviceptr out;
  void* arguments[] = {&out};
  int value = -1;
  nvrtcCreateProgram(&program, "extern \"C\" __global__ void fill(int* out) { *out = 42; }", "a.cu",
                     0, 0, 0);
  if (nvrtcCompileProgram(program, 0, 0) || nvrtcGetPTX(program, text) || cuInit(0) ||
      cuCtxCreate(&context, 0, 0) || cuModuleLoadData(&module, text) ||
      cuModuleGetFunction(&fill, module, "fill") || cuMemAlloc(&out, sizeof value) ||
      cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) ||
      cuMemcpyDtoH(&value, out, sizeof value)) {
    return 1;
  }
  printf("%d", value);
}
"""


@pytest.fixture(scope="module")
def commands(smeltcc, tmp_path_factory):
    """Each prints 42. Between them they fill all three kinds of cache."""
    folder = tmp_path_factory.mktemp("caches")
    (folder / "nvrtc.c").write_text(USES_NVRTC)
    (folder / "a.c").write_text('#include <stdio.h>\nint main() { printf("%d", 42); }\n')
    smeltcc("nvrtc.c", "-lnvrtc", "-lcuda", "-o", "nvrtc", cwd=folder)
    return {
        "run": [harness.BUILD / "bin" / "smelt", "run", folder / "a.c"],
        "nvrtc": [folder / "nvrtc"],
    }


@pytest.fixture(params=["run", "nvrtc"])
def command(commands, request):
    return commands[request.param]


def output_of(command, cache, backend="cpu"):
    return harness.run_on(backend, *command, env={"SMELT_CACHE_DIR": cache}).stdout


def files_in(cache):
    return {path: path.stat().st_mtime_ns for path in cache.rglob("*") if path.is_file()}


def change_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def make_a_folder(path):
    path.unlink()
    path.mkdir()


def largest(files):
    return max(files, key=lambda path: path.stat().st_size)


def manifest(files):
    return next(path for path in files if path.name == "manifest")


@pytest.mark.parametrize(
    ("choose", "damage"),
    [(largest, change_a_byte), (manifest, change_a_byte), (manifest, make_a_folder)],
)
def test_a_damaged_result_is_made_again(command, tmp_path, choose, damage):
    assert output_of(command, tmp_path) == "42"
    result = largest(files_in(tmp_path))
    whole = result.read_bytes()
    damage(choose(files_in(tmp_path)))
    assert output_of(command, tmp_path) == "42"
    assert result.read_bytes() == whole
    repaired = files_in(tmp_path)
    assert output_of(command, tmp_path) == "42"
    assert files_in(tmp_path) == repaired


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_two_processes_fill_one_cache_and_then_all_of_it_is_damaged(commands, backend, tmp_path):
    def run(_=None):
        return output_of(commands["nvrtc"], tmp_path, backend)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, range(2))) == ["42", "42"]
    for path in files_in(tmp_path):
        path.write_bytes(path.read_bytes()[:40] + b"damage")
    assert run() == "42"


def run_read_only(command, cache, backend="cpu"):
    harness.run("chmod", "-R", "a-w", cache)
    try:
        words = [*harness.obeying_permissions(), *command]
        return harness.run_on(backend, *words, env={"SMELT_CACHE_DIR": cache}, check=False)
    finally:
        harness.run("chmod", "-R", "u+w", cache)


def test_nvrtc_works_with_a_read_only_cache(commands, backend, tmp_path):
    assert run_read_only(commands["nvrtc"], tmp_path, backend).stdout == "42"
    assert not files_in(tmp_path)


def test_nvrtc_works_with_a_damaged_result_that_it_cannot_replace(commands, tmp_path):
    output_of(commands["nvrtc"], tmp_path)
    change_a_byte(largest(files_in(tmp_path)))
    assert run_read_only(commands["nvrtc"], tmp_path).stdout == "42"


def test_run_uses_a_read_only_cache_or_says_why_not(commands, tmp_path):
    output_of(commands["run"], tmp_path)
    assert run_read_only(commands["run"], tmp_path).stdout == "42"
    for spoil in (
        lambda: change_a_byte(largest(files_in(tmp_path))),
        lambda: shutil.rmtree(next(tmp_path.iterdir())),
    ):
        spoil()
        result = run_read_only(commands["run"], tmp_path)
        assert (result.returncode, result.stdout) == (1, "")
        assert "Permission denied; name another folder in SMELT_CACHE_DIR" in result.stderr
