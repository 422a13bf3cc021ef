"""pip installs a product that works with its sources and its build folder gone."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

import harness

REUSE = Path(__file__).with_name("reuse.sh")
REUSING = {
    "REUSED_BUILD": harness.BUILD,
    "CMAKE_CXX_COMPILER_LAUNCHER": REUSE,
    "SKBUILD_CMAKE_DEFINE": f"SMELT_KERNEL_COMPILER={REUSE}",
}
PROGRAM = """
    #include <cstdio>
    __global__ void fill(int* out) { *out = 42; }
    int main() {
      int *device, host = 0;
      cudaMalloc(&device, sizeof host);
      fill<<<1, 1>>>(device);
      cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
      printf("%d", host);
    }
"""
SCRIPT = """
import cuda_to_metal_mps as cuda, numpy, pathlib
out = numpy.zeros(1, "i4")
cuda.compile(pathlib.Path("app.cu")).fill(1, 1, (out,))
print(out[0], cuda.__file__)
"""


class Environment:
    """A clean virtual environment, and a folder to work in."""

    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "venv/bin"
        harness.run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        (folder / "app.cu").write_text(PROGRAM)

    def install(self, *words, cwd=None, env=None, check=True):
        pip = [sys.executable, "-m", "pip", "--python", self.bin / "python", "install"]
        return harness.run(*pip, "--no-compile", *words, cwd=cwd, env=env, check=check)

    def run(self, command, *args, check=True):
        env = {"SMELT_CACHE_DIR": self.folder / "cache", "SMELT_BACKEND": "cpu"}
        return harness.run(self.bin / command, *args, cwd=self.folder, env=env, check=check)

    @property
    def toolkit(self):
        return Path(self.run("python", "-m", "smelt_toolkit").stdout.strip())

    def check(self):
        words = ["--input", "app.cu", "--output", "out", "--language", "swift"]
        self.run("cuda_to_metal_mps", "translate", *words)
        assert (self.folder / "out/Package.swift").exists()
        assert any("fill" in path.read_text() for path in (self.folder / "out").rglob("*.swift"))
        assert self.run("smelt", "run", "app.cu").stdout == "42"
        assert self.run("python", "-c", SCRIPT).stdout.startswith(f"42 {self.folder}")
        assert self.folder in self.toolkit.parents


def copy_checkout(folder):
    names = harness.run("git", "ls-files", "-coz", "--exclude-standard", cwd=harness.ROOT).stdout
    for name in names.split("\0"):
        if (harness.ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(harness.ROOT / name, folder / name)
    return folder


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    """pip keeps the wheel that it builds from a commit, so one build serves for both ways."""
    repository = copy_checkout(tmp_path_factory.mktemp("repository"))
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        harness.run(*git, *command)
    commit = harness.run(*git, "rev-parse", "HEAD").stdout.strip()
    environment = Environment(tmp_path_factory.mktemp("git"))
    url = f"git+file://{repository}@{commit}"
    cache = {"PIP_CACHE_DIR": environment.folder / "pip", "PIP_NO_CACHE_DIR": ""}
    environment.install(url, env=REUSING | cache)
    shutil.rmtree(repository)
    return environment


@pytest.fixture(scope="module")
def wheel(from_git):
    (path,) = (from_git.folder / "pip").rglob("cuda_to_metal_mps-*.whl")
    return path


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("wheel"))
    environment.install(wheel)
    return environment


def test_from_a_git_url(from_git):
    from_git.check()


def test_from_a_wheel(from_wheel, wheel):
    from_wheel.check()
    names = zipfile.ZipFile(wheel).namelist()
    assert "smelt_toolkit/include/cccl/thrust/version.h" in names
    assert "cuda_to_metal_mps/py.typed" in names
    assert (from_wheel.toolkit / "nvvm/libdevice").is_dir()  # CMake looks for it.


def test_the_libraries_link_without_symbolic_links(from_wheel):
    (from_wheel.folder / "libs.cu").write_text("""
        #include <cublas_v2.h>
        #include <nvrtc.h>
        int main() {
          cublasHandle_t handle;
          int major, minor;
          return cublasCreate(&handle) || nvrtcVersion(&major, &minor);
        }
    """)
    toolkit = from_wheel.toolkit
    folder = toolkit / ("lib" if sys.platform == "darwin" else "lib64")
    from_wheel.run(toolkit / "bin/nvcc", "-c", "libs.cu")
    for linker in (["smeltcc"], [shutil.which("c++"), f"-L{folder}"]):
        from_wheel.run(*linker, "libs.o", "-lcublas_static", "-lnvrtc", "-lcudart", "-o", "libs")
        from_wheel.run(from_wheel.folder / "libs")


def names_the_cure(text):
    return re.search(r"needs LLVM 22.*\n+ +(sudo apt-get|brew) install .*(clang-|llvm@)22", text)


def test_running_without_llvm(from_wheel):
    needs = from_wheel.toolkit / "share/smelt/needs.txt"
    original = needs.read_text()
    needs.write_text("/absent" + original)
    try:
        for command in (["smeltcc", "--version"], ["python", "-c", "import cuda_to_metal_mps"]):
            result = from_wheel.run(*command, check=False)
            assert result.returncode == 1
            assert names_the_cure(result.stderr)
    finally:
        needs.write_text(original)


def test_building_without_llvm(tmp_path):
    options = ["-S", harness.ROOT, "-B", tmp_path, "-DSMELT_LLVM_FOLDERS=/absent"]
    assert names_the_cure(harness.run("cmake", *options, check=False).stderr)


@pytest.mark.slow
@pytest.mark.parametrize("env", [REUSING, {}], ids=["reusing", "from_scratch"])
def test_from_a_folder(tmp_path, env, monkeypatch):
    monkeypatch.setattr(harness, "HANG_SECONDS", 3 * 60 * 60)
    sources = copy_checkout(tmp_path / "sources")
    environment = Environment(tmp_path)
    environment.install(".", cwd=sources, env=env)
    shutil.rmtree(sources)
    environment.check()
