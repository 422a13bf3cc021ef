"""Compiles and runs programs for the tests. conftest.py offers these functions as fixtures."""

import contextlib
import functools
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
STANDIN = BUILD / "metal_standin"
TEST_BACKENDS = ["cpu", "vulkan", "metal"]
HARDWARE = "gpu"
VALIDATION_PREFIX = "Vulkan Validation:"
HANG_SECONDS = 600
# What the stand-in must see these cases ask of MPSGraph.
MPS_METHODS = {
    "batchnorm": {"mean", "variance", "normalization", "reductionSum"},
    "convbwd": {"convolution2DDataGradient", "convolution2DWeightsGradient", "reductionSum"},
    "convfwd": {"convolution2D"},
    "gemm": {"matrixMultiplication"},
    "layers": {"select", "softMax"},
}


def unavailable(reason):
    """Skips a test that lacks a tool. In CI, which must run every test, fails it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def run(*command, cwd=None, env=None, check=True):
    """Runs a command, with `env` added to the environment. A hang kills its children too."""
    words = [str(word) for word in command]
    with subprocess.Popen(
        words,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            streams = process.communicate(timeout=HANG_SECONDS)
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    stdout, stderr = (stream.decode(errors="backslashreplace") for stream in streams)
    if check and process.returncode != 0:
        pytest.fail(f"{shlex.join(words)} exited with {process.returncode}\n{stdout}{stderr}")
    return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)


def obeying_permissions():
    """The start of a command that may not write to what is read-only, as root otherwise may."""
    if os.geteuid() != 0:
        return []
    command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if not shutil.which("setpriv") or run(*command, "true", check=False).returncode != 0:
        unavailable("root ignores permissions, and setpriv cannot change that here")
    return command


def smeltcc(*args, cwd=None, check=True):
    return run(BUILD / "bin" / "smeltcc", *args, cwd=cwd, check=check)


def extra_flags(source):
    """What a case's `// flags: ...` lines add to the compiler's command line."""
    lines = re.findall(r"^// flags:(.*)$", source.read_text(), re.MULTILINE)
    return shlex.split(" ".join(lines))


@functools.cache
def has_software_vulkan():
    return run(ROOT / "dev", "on", "vulkan", "true", check=False).returncode == 0


@functools.cache
def has_debian_12_lavapipe():
    devices = run(ROOT / "dev", "on", "vulkan", BUILD / "bin" / "smelt", "devices", check=False)
    return "llvmpipe (LLVM 15." in devices.stdout


@functools.cache
def has_hardware_gpu():
    """Whether the device that programs get by default, which is listed first, is a GPU."""
    devices = run("env", "-u", "SMELT_BACKEND", BUILD / "bin" / "smelt", "devices").stdout
    return devices.split()[0] != "cpu"


def require_standin():
    """For a test of the Metal stand-in itself, or one that sets its knobs."""
    if sys.platform == "darwin":
        pytest.skip("macOS has the real Metal, and no stand-in")
    if not (STANDIN / "libsmelt.so").exists():
        unavailable("the Metal stand-in is not built")


def require_swift():
    """For a test that builds a Swift package."""
    if not shutil.which("swiftc"):
        unavailable("Swift 6 is not installed; see https://www.swift.org/install")
    if sys.platform != "darwin":
        require_standin()


def mpirun():
    """The start of a command for ranks that may outnumber the cores, and so yield as they wait."""
    if not shutil.which("mpirun") or not any((BUILD / "lib").glob("libsmelt_mpi.*")):
        unavailable("Open MPI is not installed, or Smelt was built without it")
    settings = {"mpi_yield_when_idle": "1", "pml": "ob1", "btl": "^openib,ofi,uct"}
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    return command + [word for pair in settings.items() for word in ("--mca", *pair)]


def run_on(backend, program, *args, env=None, check=True):
    """Runs a program on a backend. A validation message fails the test, whatever `check` is."""
    if backend == HARDWARE:
        if not has_hardware_gpu():
            pytest.skip("this machine has no hardware GPU")
        return run("env", "-u", "SMELT_BACKEND", program, *args, env=env, check=check)
    if backend == "vulkan" and not has_software_vulkan():
        unavailable("software Vulkan is not installed")
    if backend == "metal" and sys.platform != "darwin":
        require_standin()
    result = run(ROOT / "dev", "on", backend, program, *args, env=env, check=check)
    if VALIDATION_PREFIX in result.stderr:
        pytest.fail(f"the validation layers objected to {program}:\n{result.stderr}")
    return result


def run_on_standin(folder, program, *args, env=None, **settings):
    """Runs a program with the stand-in's settings in capitals. The result has Metal's `calls`."""
    require_standin()
    trace = folder / "calls.txt"
    trace.write_text("")
    standin = {f"SMELT_STANDIN_{name}": value for name, value in settings.items()}
    env = (env or {}) | standin | {"SMELT_STANDIN_TRACE": trace}
    result = run_on("metal", program, *args, env=env)
    result.calls = trace.read_text()
    return result


def mps_methods(calls):
    """The methods of MPSGraph in the graphs that a trace of the stand-in shows."""
    return set(" ".join(re.findall(r"^mps graph=\d+ (.*)", calls, re.MULTILINE)).split())


def validate_spirv(folder):
    """Checks the modules that `smeltcc --keep --keep-dir FOLDER` left."""
    validator = shutil.which(os.environ.get("SPIRV_VAL", "spirv-val"))
    if not validator:
        unavailable("spirv-val is not installed")
    modules = sorted(folder.glob("*.spv"))
    assert modules, f"smeltcc left no SPIR-V module in {folder}"
    knows_matrices = run(validator, "--version").stdout.split()[1].lstrip("v") >= "2023.4"
    for module in modules:
        if not knows_matrices and b"SPV_KHR_cooperative_matrix" in module.read_bytes():
            unavailable("spirv-val is older than cooperative matrices")
        run(
            validator,
            "--target-env",
            "vulkan1.2",
            "--scalar-block-layout",
            "--workgroup-scalar-block-layout",
            module,
        )
