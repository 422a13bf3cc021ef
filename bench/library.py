"""Times one of Smelt's libraries beside NVIDIA's, with a program of bench/libs.

Without NVIDIA's nvcc, it times Smelt's alone.
"""

import argparse
from pathlib import Path

import common
from common import SMELTCC, Report

SOURCES = Path(__file__).parent / "libs"


def build(compiler: Path, program: Path, options: argparse.Namespace) -> None:
    if common.needs_build(program, options):
        inputs: common.Command = [SOURCES / f"{options.library}.cu", f"-l{options.library}"]
        common.execute([compiler, "-O2", "-std=c++17", *inputs, "-o", program])


def measure(program: Path, shrink: int) -> Report:
    return common.measure([program, str(shrink)], {"NVIDIA_TF32_OVERRIDE": "0"})


def report(ours: Path, nvidias: Path, shrink: int) -> None:
    device, timings = measure(ours, shrink)
    references = measure(nvidias, shrink).timings if nvidias.exists() else {}
    print(device)
    print(f"{'':<44}{'Smelt, ms':>11}" + (f"{'NVIDIA, ms':>12}{'speed':>7}" if references else ""))
    for name, timing in timings.items():
        line = f"{name:<44}{timing.milliseconds:>11.3f}"
        if references:
            timing.require_agreement(references[name], f"{name}, Smelt against NVIDIA")
            reference = references[name].milliseconds
            line += f"{reference:>12.3f}{reference / timing.milliseconds:>7.0%}"
        print(line)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("library", choices=sorted(path.stem for path in SOURCES.glob("*.cu")))
    common.add_program_options(parser)
    common.add_nvcc_option(parser)
    options = parser.parse_args()
    with common.program_folder(options) as folder:
        ours, nvidias = (folder / f"{options.library}_{by}" for by in ("smelt", "nvidia"))
        build(SMELTCC, ours, options)
        if options.nvcc:
            build(options.nvcc, nvidias, options)
        if not options.build_only:
            report(ours, nvidias, options.shrink or 1)


if __name__ == "__main__":
    common.run_main(main)
