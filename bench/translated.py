"""Times the kernels of bench/translated.cu from `smelt translate`, against those from smeltcc.

On a Mac both run on the GPU. Elsewhere they run on the Metal stand-in with its checks off, where
processor time measures how much work a kernel does, and says nothing of its speed on a GPU.
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

import common
import ratios
from common import ROOT, SMELTCC, BenchError, Command, execute

SOURCE = Path(__file__).with_suffix(".cu")
ON_GPU = sys.platform == "darwin"
# The stand-in's checks take longer than the kernels, and fall unevenly on the two versions.
SETTINGS = {"SMELT_STANDIN_UNCHECKED": "1"}


def build(folder: Path) -> dict[str, Command]:
    """The command that runs each version."""
    project = folder / "project"
    execute([SMELTCC, "-O3", SOURCE, "-o", folder / "compiled"])
    smelt = SMELTCC.with_name("smelt")
    execute([smelt, "translate", "--input", SOURCE, "--output", project, "--language", "objc"])
    if "from the compiler, because" in (project / "REPORT.md").read_text():
        raise BenchError("a kernel was not translated to readable Metal")
    return {
        "translated": [ROOT / "dev", "run-translated", project],
        "smeltcc": [ROOT / "dev", "on", "metal", folder / "compiled"],
    }


def measure(commands: dict[str, Command], rounds: int) -> ratios.Times:
    """The versions take turns."""
    times: ratios.Times = {}
    checksums: dict[str, float] = {}
    for version, command in list(commands.items()) * rounds:
        for line in execute([*command, "8" if ON_GPU else "1"], SETTINGS).splitlines():
            kernel, device, processor, checksum = line.split()
            first = checksums.setdefault(kernel, float(checksum))
            if not math.isclose(first, float(checksum), rel_tol=1e-4):
                raise BenchError(f"{kernel} gave both {first} and {checksum}")
            samples = times.setdefault(kernel, {}).setdefault(version, [])
            samples.append(float(device if ON_GPU else processor))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench translated", description=__doc__)
    common.add_rounds_option(parser, 5)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        times = measure(build(Path(folder)), rounds)
    print(
        "Timed on the GPU" if ON_GPU else "Timed on the Metal stand-in, in processor time: no GPU"
    )
    # Medians, since now and then a run of the stand-in takes half its usual time.
    print(ratios.format_table(times, with_targets=False))


if __name__ == "__main__":
    common.run_main(main)
