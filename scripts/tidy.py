"""Runs clang-tidy on the project's C++ and CUDA, skipping what has not changed since it passed.

A pass is remembered under a hash of all that decides it: the tool, its settings, the compile
command, and the contents of every file that the preprocessor reads.

Most of the tool's time goes to system headers, so it reads a few neighbouring files as one.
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
BATCH_SIZE = 8
HEADERS = "/(src|tests|examples)/"  # As in .clang-tidy.
# The first name on an unindented line that a bracket or an equals sign follows.
DEFINED_NAME = re.compile(
    r"^(?!namespace|TEST|\W)[^(={\n]*?(?<!:)\b(\w+) ?(?:[(={\[]|: |final)", re.MULTILINE
)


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
        is_unity = source.parent.name == "Unity" and source.is_relative_to(BUILD.resolve() / "src")
        if is_unity or not source.is_relative_to(BUILD.resolve()):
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


def tidy(unit: Unit, tools: Path, *options: str) -> subprocess.CompletedProcess[str]:
    command = [str(tools / "clang-tidy"), "--quiet", *options, str(unit.source), "--", *unit.flags]
    return subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)


def batches(units: list[Unit]) -> list[list[Unit]]:
    """Neighbours with the same flags, of which no two define the same name."""
    found: list[tuple[list[Unit], set[str]]] = []
    for unit in units:
        names = set(DEFINED_NAME.findall(unit.source.read_text(errors="replace")))
        for batch, taken in found:
            is_alike = (batch[0].flags, batch[0].source.parent) == (unit.flags, unit.source.parent)
            if is_alike and len(batch) < BATCH_SIZE and taken.isdisjoint(names):
                batch.append(unit)
                taken |= names
                break
        else:
            found.append(([unit], names))
    return [batch for batch, _ in found]


def passes_as_one(batch: list[Unit], tools: Path) -> bool:
    first, *others = batch
    includes = [word for unit in others for word in ("-include", str(unit.source))]
    # The others count as headers, which only the two checks for unused declarations leave out.
    everywhere = f"--header-filter={HEADERS}|" + "|".join(re.escape(str(u.source)) for u in others)
    whole = Unit(first.source, [*first.flags, *includes])
    return tidy(whole, tools, everywhere, "--checks=-bugprone-suspicious-include").returncode == 0


def clean_units(batch: list[Unit], tools: Path) -> list[Unit]:
    """Only a file that is checked alone can fail, since files may clash when read together."""
    if len(batch) == 1:
        result = tidy(batch[0], tools)
        if result.returncode != 0:
            print(result.stdout + result.stderr, end="", flush=True)
        return batch if result.returncode == 0 else []
    if passes_as_one(batch, tools):
        return batch
    half = len(batch) // 2
    return clean_units(batch[:half], tools) + clean_units(batch[half:], tools)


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
    tools = options.llvm_tools
    PASSED.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        markers = pool.map(lambda unit: pass_marker(unit, tools), units)
        pending = {
            id(unit): (unit, marker)
            for unit, marker in zip(units, markers, strict=True)
            if not (marker and marker.exists())
        }
        work = batches([unit for unit, _ in pending.values()])
        for clean in pool.map(lambda batch: clean_units(batch, tools), work):
            for unit in clean:
                if marker := pending.pop(id(unit))[1]:
                    marker.touch()
    print(f"clang-tidy: {len(units) - len(pending)} of {len(units)} files are clean")
    return 1 if pending else 0


if __name__ == "__main__":
    sys.exit(main())
