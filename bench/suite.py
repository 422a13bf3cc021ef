"""Times the programs of bench/workloads and the dam break, as built by smeltcc and by nvcc.

The builds run in turn on one GPU, and their results must agree. Without NVIDIA's nvcc, Smelt's
backends are compared instead. `./dev help` lists the other benchmarks.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import common
import dam_break
import example
from common import ROOT, SMELTCC, BenchError, Checksum, Report, Timing
from ratios import DAM_BREAK, Times, format_table

SOURCES = Path(__file__).parent / "workloads"
WORKLOADS = [*sorted(path.stem for path in SOURCES.glob("*.cu")), DAM_BREAK]
BACKENDS = ["metal", "vulkan", "cpu"]  # The last is the reference.
# The workload that shows whether a backend has a device.
PROBE = "stream"
# The full sizes are for a data centre's GPU, and would take a processor minutes.
SHRINK_FOR_CPU = 256
SHRINK_FOR_IMITATIONS = 32768
IMITATIONS = re.compile("llvmpipe|stand-in")


@dataclass(frozen=True)
class Version:
    """A column of the table: a folder of programs, and the way to run them."""

    label: str
    folder: Path
    settings: dict[str, str] = field(default_factory=dict)
    launcher: Sequence[str] = ()
    default_shrink: int = 1

    def measure(self, workload: str, shrink: int) -> Report:
        return common.measure([*self.launcher, self.folder / workload, str(shrink)], self.settings)

    def simulate(self, shrink: int, end_time: float) -> example.Run:
        spacing = min(dam_break.SPACING * shrink ** (1 / 3), dam_break.WIDEST_SPACING)
        program = self.folder / DAM_BREAK
        return example.simulate(program, spacing, end_time, "tank", self.settings, self.launcher)


def compile_program(compiler: Path, flags: list[str], program: Path) -> None:
    program.parent.mkdir(exist_ok=True)
    if program.name == DAM_BREAK:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.move(example.build(compiler, flags, Path(scratch) / "build"), program)
    else:
        source = SOURCES / f"{program.name}.cu"
        common.execute([compiler, *example.FLAGS, *flags, source, "-o", program])


def build(options: argparse.Namespace, folder: Path) -> None:
    """Smelt's programs go in the folder, and nvcc's, which are for this machine's GPU, below it."""
    names = dict.fromkeys([*options.workloads, *([PROBE] if options.backends else [])])
    jobs: list[tuple[Path, list[str], Path]] = [(SMELTCC, [], folder / name) for name in names]
    if not options.backends and not options.build_only:
        jobs += [(options.nvcc, ["-arch=native"], folder / "nvcc" / name) for name in names]
    jobs = [job for job in jobs if common.needs_build(job[-1], options)]
    if jobs:
        print(f"Building {len(jobs)} programs", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for started in [pool.submit(compile_program, *job) for job in jobs]:
            started.result()


def find_backend(backend: str, folder: Path) -> Version | None:
    """The backend on a device of this machine, or else as `./dev on` runs it for the tests."""
    for launcher in ([], [str(ROOT / "dev"), "on", backend]):
        version = Version(backend, folder, {"SMELT_BACKEND": backend}, launcher)
        try:
            device = version.measure(PROBE, SHRINK_FOR_IMITATIONS).device
        except BenchError as error:
            reason = str(error).splitlines()[-1]
            continue
        if IMITATIONS.search(device):
            return replace(version, default_shrink=SHRINK_FOR_IMITATIONS)
        return replace(version, default_shrink=SHRINK_FOR_CPU if backend == "cpu" else 1)
    print(f"Left out {backend}: {reason}")
    return None


def find_versions(options: argparse.Namespace, folder: Path) -> list[Version]:
    if not options.backends:
        return [Version("Smelt", folder), Version("nvcc", folder / "nvcc")]
    found = [find_backend(backend, folder) for backend in BACKENDS if backend in options.backends]
    if not any(found):
        raise BenchError("no backend can run the programs")
    return [version for version in found if version]


def measure(version: Version, workload: str, options: argparse.Namespace) -> Report:
    if workload != DAM_BREAK:
        return version.measure(workload, options.shrink)
    version.simulate(options.shrink, dam_break.WARM_UP_SECONDS)
    run = version.simulate(options.shrink, options.end_time or dam_break.END_TIME / options.shrink)
    checksums = [
        Checksum(row[column], dam_break.AGREEMENT * abs(row[column]))
        for row in run.history
        if row["time"] <= dam_break.AGREEMENT_SECONDS
        for column in dam_break.AGREEMENT_COLUMNS
    ]
    return Report(run.device, {DAM_BREAK: Timing(1e3 * run.solver_seconds, checksums)})


def require_agreement(reports: dict[str, Report]) -> None:
    """Compares each version's results with the last one's."""
    *others, (last, reference) = reports.items()
    for label, report in others:
        if last == "nvcc":
            common.require_same_device(report.device, reference.device)
        for job, expected in reference.timings.items():
            report.timings[job].require_agreement(expected, f"{job}, {label} against {last}")


def compare(versions: list[Version], options: argparse.Namespace) -> None:
    """A workload that fails or disagrees is left out of the table, and the others still run."""
    times: Times = {}
    devices: dict[str, str] = {}
    failed = []
    for workload in options.workloads:
        try:
            rounds = [
                {version.label: measure(version, workload, options) for version in versions}
                for _ in range(options.rounds)
            ]
            for reports in rounds:
                require_agreement(reports)
        except BenchError as error:
            print(f"bench: {error}", file=sys.stderr, flush=True)
            failed.append(workload)
            continue
        for label, report in (pair for reports in rounds for pair in reports.items()):
            devices[label] = report.device
            for job, timing in report.timings.items():
                times.setdefault(job, {}).setdefault(label, []).append(timing.milliseconds)
    for label, device in devices.items():
        print(f"{label}: {device}")
    if options.shrink > 1:
        print(f"The work is divided by {options.shrink}.")
    if times:
        print(format_table(times, with_targets=not options.backends))
    if failed:
        raise BenchError(f"failed: {', '.join(failed)}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(WORKLOADS)} (default: all)"
    )
    common.add_program_options(parser)
    common.add_rounds_option(parser, 1)
    common.add_nvcc_option(parser)
    parser.add_argument(
        "--backends",
        nargs="+",
        choices=BACKENDS,
        help="compares these, and not nvcc's build; by default at a size that suits the slowest",
    )
    parser.add_argument(
        "--end-time",
        type=common.positive(float),
        metavar="SECONDS",
        help=f"of the dam break (default: {dam_break.END_TIME}, divided by --shrink)",
    )
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.workloads if name not in WORKLOADS]:
        parser.error(f"unknown workload '{unknown[0]}'; choose from {', '.join(WORKLOADS)}")
    options.workloads = list(dict.fromkeys(options.workloads or WORKLOADS))
    if not options.nvcc and not options.backends and not options.build_only:
        print("NVIDIA's nvcc was not found, so Smelt's backends are compared.")
        options.backends = BACKENDS
    return options


def main() -> None:
    options = parse_options()
    with common.program_folder(options) as folder:
        build(options, folder)
        if not options.build_only:
            versions = find_versions(options, folder)
            options.shrink = options.shrink or max(version.default_shrink for version in versions)
            compare(versions, options)


if __name__ == "__main__":
    common.run_main(main)
