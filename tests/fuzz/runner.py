"""Builds a file of kernels, runs it on each backend, and compares the results with the oracle's."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kernels import HERE, Kernel, source_file

ROOT = HERE.parent.parent
VALIDATION_PREFIX = "Vulkan Validation:"
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
NO_DOUBLES = "Float64,GlobalInt64Atomics,SharedInt64Atomics"


@dataclass(frozen=True)
class Backend:
    test_backend: str = ""  #: For `./dev on`. Without one, the program takes the default device.
    hidden_features: str = ""
    compiler: str = "smeltcc"


BACKENDS = {
    "cpu": Backend("cpu"),
    "vulkan": Backend("vulkan"),
    "vulkan-minimal": Backend("vulkan", NO_DOUBLES),
    "metal": Backend("metal"),
    "gpu": Backend(),
    "gpu-like-apple": Backend(hidden_features="like-apple"),
    "gpu-portable": Backend(hidden_features="all-optional"),
    "gpu-minimal": Backend(hidden_features=f"all-optional,{NO_DOUBLES}"),
    "nvcc": Backend(compiler="nvcc"),
    "oracle": Backend(compiler="oracle"),  # It runs whatever else does.
}


@dataclass(frozen=True)
class Failure:
    kind: str
    detail: str = ""


Command = list[str | Path]
#: The hash of the memory that a kernel leaves, or why there is none.
Outcome = str | Failure
#: For each backend that failed; and for "oracle", if the kernel itself is at fault.
Failures = dict[str, Failure]


def execute(
    command: Command, seconds: float | None, variables: dict[str, str]
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as hang:
        return subprocess.CompletedProcess(command, 1, (hang.stdout or b"").decode(), "timed out\n")


def run_program(
    command: Command, count: int, seconds: float, variables: dict[str, str]
) -> list[Outcome]:
    """After a kernel that ends the program, starts it again at the next."""
    outcomes: list[Outcome] = []
    while len(outcomes) < count:
        result = execute([*command, str(len(outcomes))], seconds, variables)
        if VALIDATION_PREFIX in result.stderr:
            return [Failure("invalid", result.stderr)] * count
        outcomes += result.stdout.split()
        if len(outcomes) < count or result.returncode != 0:
            crash = Failure("crash or hang", f"{result.stderr}exit status {result.returncode}")
            outcomes = [*outcomes[: count - 1], crash]
    return outcomes


@dataclass
class Runner:
    work: Path
    smeltcc: Path = ROOT / "build" / "bin" / "smeltcc"
    nvcc: str = "nvcc"
    #: Keeps what smeltcc builds, for a machine that has a GPU and no compiler.
    programs: Path | None = None
    sanitizes: bool = False
    validates: bool = True
    seconds: float = 600  #: For a run of one file.

    def __post_init__(self) -> None:
        # GCC shares no code with Smelt's front end and optimiser.
        self._host: Command = [shutil.which("g++") or "c++", "-std=c++20", "-w"]
        self._host += ["-fno-strict-aliasing", "-ffp-contract=off", *SANITIZERS * self.sanitizes]
        self._fibers = self.work / "fibers.o"
        subprocess.run(
            [*self._host, "-O1", "-c", HERE / "fibers.cpp", "-o", self._fibers], check=True
        )

    def check(
        self, kernels: Sequence[Kernel], backends: Sequence[str], name: str
    ) -> list[Failures]:
        """`name` must differ between calls that run at the same time."""
        folder = self.work / name
        folder.mkdir()
        try:
            results = self._outcomes(kernels, backends, folder)
        finally:
            shutil.rmtree(folder)
        failures: list[Failures] = [{} for _ in kernels]
        for backend, outcomes in results.items():
            for found, outcome, expected in zip(failures, outcomes, results["oracle"], strict=True):
                if isinstance(outcome, Failure):
                    found[backend] = outcome
                elif isinstance(expected, str) and outcome != expected:
                    found[backend] = Failure("wrong result", f"{outcome}, not {expected}")
        return failures

    def _outcomes(
        self, kernels: Sequence[Kernel], backends: Sequence[str], folder: Path
    ) -> dict[str, list[Outcome]]:
        results = self._build_and_run(kernels, "oracle", ["oracle"], folder / "oracle")
        for compiler in ("smeltcc", "nvcc"):
            if names := [name for name in backends if BACKENDS[name].compiler == compiler]:
                results |= self._build_and_run(kernels, compiler, names, folder / compiler)
        return results

    def _build_and_run(
        self, kernels: Sequence[Kernel], compiler: str, backends: list[str], program: Path
    ) -> dict[str, list[Outcome]]:
        """If the kernels do not compile together, tries each half of them."""
        error = self._build(kernels, compiler, program)
        if not error:
            return {name: self._run(name, program, len(kernels)) for name in backends}
        if len(kernels) == 1:
            return {name: [Failure("compile error", error)] for name in backends}
        half = len(kernels) // 2
        first = self._build_and_run(kernels[:half], compiler, backends, program)
        second = self._build_and_run(kernels[half:], compiler, backends, program)
        return {name: first[name] + second[name] for name in backends}

    def _build(self, kernels: Sequence[Kernel], compiler: str, program: Path) -> str:
        """Returns the compiler's complaint, if it fails."""
        source, text = program.with_suffix(".cu"), source_file(kernels)
        source.write_text(text)
        kept = None
        if self.programs and compiler == "smeltcc":
            kept = self.programs / hashlib.sha256(text.encode()).hexdigest()[:16]
            if kept.exists():
                shutil.copy(kept, program)
                return ""
        as_cpp: Command = ["-include", HERE / "oracle.cuh", self._fibers, "-x", "c++"]
        commands: dict[str, Command] = {
            "oracle": [*self._host, *as_cpp],
            "smeltcc": [self.smeltcc, "-w"],
            "nvcc": [self.nvcc, "-w", "-arch=native"],
        }
        result = execute([*commands[compiler], source, "-o", program], None, {})
        if result.returncode != 0:
            return f"{result.stderr}exit status {result.returncode}"
        if kept:
            shutil.copy(program, kept)
        return ""

    def _run(self, name: str, program: Path, count: int) -> list[Outcome]:
        if name == "oracle":
            forwards = run_program([program], count, self.seconds, {})
            backwards = run_program([program], count, self.seconds, {"ORACLE_BACKWARDS": "1"})
            race = Failure("race", "the result depends on the order of threads")
            return [
                first if first == second or isinstance(first, Failure) else race
                for first, second in zip(forwards, backwards, strict=True)
            ]
        backend = BACKENDS[name]
        # No kernel comes twice, so what would be cached goes with the program.
        caches = ("SMELT_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "CUDA_CACHE_PATH")
        variables = dict.fromkeys(caches, str(program.parent))
        variables |= {"SMELT_STANDIN_CACHE": str(self.work / "shaders")}
        variables |= {"SMELT_VULKAN_DISABLE": backend.hidden_features}
        if not self.validates:
            variables["VK_LOADER_LAYERS_DISABLE"] = "*validation"
        command: Command = [program]
        if backend.test_backend:
            command[:0] = [ROOT / "dev", "on", backend.test_backend]
        return run_program(command, count, self.seconds, variables)
