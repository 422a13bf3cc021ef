"""Times bench/fp64.cu in each --fp64 mode, against the same GPU's own double and float.

The GPU must have doubles and run through Vulkan. For the modes, SMELT_VULKAN_DISABLE hides them.
"""

import argparse
from pathlib import Path

import common
from common import SMELTCC, Report

SOURCE = Path(__file__).with_suffix(".cu")
MODES = ["exact", "fast", "float"]


def measure(program: Path, shrink: int, hidden: str) -> Report:
    settings = {"SMELT_BACKEND": "vulkan", "SMELT_VULKAN_DISABLE": hidden}
    return common.measure([program, str(shrink)], settings)


def report(folder: Path, shrink: int) -> None:
    device, hardware = measure(folder / "exact", shrink, "")
    runs = {"hardware": hardware}
    runs |= {mode: measure(folder / mode, shrink, "Float64").timings for mode in MODES}
    print(device)
    print(f"{'kernel':<12}{'doubles':<10}{'ms':>9}{'/ double':>10}{'/ float':>10}{'error':>10}")
    for kernel in dict.fromkeys(job.split()[0] for job in hardware):
        double, single = hardware[f"{kernel} double"], hardware[f"{kernel} float"]
        for name, timings in runs.items():
            time, (checksum,) = timings[f"{kernel} double"]
            error = abs(checksum.value / double.checksums[0].value - 1)
            print(
                f"{kernel:<12}{name:<10}{time:>9.3f}{time / double.milliseconds:>10.2f}"
                f"{time / single.milliseconds:>10.2f}{error:>10.0e}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    common.add_program_options(parser)
    options = parser.parse_args()
    with common.program_folder(options) as folder:
        for mode in MODES:
            if common.needs_build(folder / mode, options):
                common.execute([SMELTCC, "-O3", f"--fp64={mode}", SOURCE, "-o", folder / mode])
        if not options.build_only:
            report(folder, options.shrink or 1)


if __name__ == "__main__":
    common.run_main(main)
