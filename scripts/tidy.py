"""Runs clang-tidy on the project's C++ and CUDA, skipping what has not changed since it passed.

A pass is remembered under a hash of all that decides it: the tool, its settings, the compile
command, and the contents of every file that the preprocessor reads.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = BUILD / "tidy-passed"


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: list[str]


def flags_of(command: str, source: str) -> list[str]:
    """A compile command without its compiler, input and output."""
    words = shlex.split(command)[1:]
    output = words.index("-o")
    del words[output : output + 2]
    return [word for word in words if word not in ("-c", source)]


def built_units() -> list[Unit]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    units = {}
    for entry in entries:
        source = Path(entry["file"]).resolve()
        # A unity file, which CMake writes, includes several of ours.
        if source.parent.name == "Unity" or not source.is_relative_to(BUILD.resolve()):
            units[source] = Unit(source, flags_of(entry["command"], entry["file"]))
    return list(units.values())


def example_units() -> list[Unit]:
    """smeltcc builds the examples, so CMake does not list them. The host pass sees kernels too."""
    include = ROOT / "include"
    cuda = ["-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "--cuda-path=/dev/null"]
    cuda += ["-Xclang", "-target-sdk-version=12.2", "-D__CUDACC__", f"-isystem{include}"]
    cuda += ["-include", str(include / "cuda_runtime.h")]
    units = [
        Unit(source, ["-std=c++17", *flags])
        for pattern, flags in [("*.cpp", [f"-isystem{include}"]), ("*.cu", cuda)]
        for source in sorted((ROOT / "examples").rglob(pattern))
    ]
    if shutil.which("mpicxx"):
        mpi = subprocess.check_output(["mpicxx", "--showme:incdirs"], text=True).split()
        flags = ["-std=c++17", *cuda, "-DWITH_MPI", *(f"-isystem{folder}" for folder in mpi)]
        units.append(Unit(ROOT / "examples" / "dam_break" / "main.cu", flags))
    return units


def dependencies(unit: Unit, tools: Path) -> list[Path] | None:
    """Every file that the unit reads, or None if it cannot be preprocessed."""
    command = [str(tools / "clang++"), *unit.flags, "-M", str(unit.source)]
    result = subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return None
    names = re.findall(r"(?:\\ |\S)+", result.stdout.replace("\\\n", " "))
    return [BUILD / name.replace("\\ ", " ") for name in names if not name.endswith(":")]


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def pass_marker(unit: Unit, tools: Path) -> Path | None:
    inputs = dependencies(unit, tools)
    if inputs is None:
        return None
    folders = {folder for path in inputs for folder in path.parents}
    settings = sorted(path for folder in folders if (path := folder / ".clang-tidy").is_file())
    key = hashlib.sha256(repr(unit).encode())
    for path in [tools / "clang-tidy", *settings, *inputs]:
        key.update(bytes(path) + digest(path))
    return PASSED / key.hexdigest()


def check(unit: Unit, tools: Path) -> bool:
    marker = pass_marker(unit, tools)
    if marker and marker.exists():
        return True
    command = [str(tools / "clang-tidy"), "--quiet", str(unit.source), "--", *unit.flags]
    result = subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
        return False
    if marker:
        marker.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm-tools", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="files or folders")
    options = parser.parse_args()

    units = [
        unit
        for unit in built_units() + example_units()
        if any(unit.source.is_relative_to(path.resolve()) for path in options.paths)
    ]
    PASSED.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(unit, options.llvm_tools), units))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
