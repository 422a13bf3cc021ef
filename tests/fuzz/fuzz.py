"""Runs random kernels on Smelt's backends, and compares their results with an oracle's."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernels import Kernel, generate, source_file
from runner import BACKENDS, ROOT, Failure, Failures, Runner
from shrink import shrink


def backend_list(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in BACKENDS:
            raise argparse.ArgumentTypeError(f"there is no backend '{name}'")
    return names


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="the first seed (default: 0)")
    add("--count", type=positive, default=100, help="kernels, one for each seed (default: 100)")
    add(
        "--backends",
        type=backend_list,
        default="cpu,vulkan,metal",
        help=f"some of {', '.join(BACKENDS)} (default: %(default)s)",
    )
    add("--nvcc", default="nvcc", help="NVIDIA's compiler, for the backend of that name")
    add("--smeltcc", type=Path, default=Runner.smeltcc, help="another build of the compiler")
    add("--sanitize", action="store_true", help="run the oracle under ASan and UBSan")
    add("--no-validation", action="store_true", help="run software Vulkan without its layers")
    add("--no-shrink", action="store_true", help="leave failing kernels whole")
    add("--batch", type=positive, default=50, help="kernels in one file (default: 50)")
    add("--jobs", type=positive, default=1, help="files at a time (default: 1)")
    add("--timeout", type=positive, default=Runner.seconds, help="seconds for a run of one file")
    add("--log", type=Path, help="record each seed's results, and skip what has already passed")
    add("--programs", type=Path, help="keep smeltcc's programs here, and use those that are here")
    add("--failures", type=Path, default=ROOT / "build" / "fuzz", help="where sources are left")
    options = parser.parse_args(words)
    if not 0 <= options.seed <= 2**32 - options.count:
        parser.error("seeds must lie between 0 and 2^32")
    return options


def passed_in(log: Path | None) -> set[tuple[int, str]]:
    """A line of the log is a seed, a backend, and `ok` or the kind of failure."""
    lines = log.read_text().splitlines() if log and log.exists() else []
    records = (line.split(maxsplit=2) for line in lines)
    return {(int(seed), backend) for seed, backend, verdict in records if verdict == "ok"}


def batches(options: argparse.Namespace) -> list[tuple[list[int], list[str]]]:
    """Seeds, and the backends on which one of them is still to run."""
    passed, backends = passed_in(options.log), options.backends
    seeds = range(options.seed, options.seed + options.count)
    left = [seed for seed in seeds if any((seed, name) not in passed for name in backends)]
    groups = [left[at : at + options.batch] for at in range(0, len(left), options.batch)]
    return [
        (group, [name for name in backends if any((seed, name) not in passed for seed in group)])
        for group in groups
    ]


def smallest(runner: Runner, kernel: Kernel, backend: str, failure: Failure) -> Kernel:
    def judge(texts: Sequence[str]) -> list[bool]:
        variants = [Kernel(kernel.seed, text) for text in texts]
        checked = runner.check(variants, [backend], f"less{kernel.seed}")
        return [list(f) == [backend] and f[backend].kind == failure.kind for f in checked]

    return Kernel(kernel.seed, shrink(kernel.text, judge))


def report(runner: Runner, kernel: Kernel, failures: Failures, options: argparse.Namespace) -> None:
    backend, failure = next(iter(failures.items()))
    source = options.failures / f"seed{kernel.seed}.cu"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(source_file([kernel]))
    summary = "; ".join(f"{name}: {found.kind}" for name, found in failures.items())
    print(f"seed {kernel.seed}: {summary}. See {source}\n{failure.detail[:2000]}", flush=True)
    if not options.no_shrink:
        source.write_text(source_file([smallest(runner, kernel, backend, failure)]))


def run_batch(
    runner: Runner, seeds: list[int], backends: list[str], options: argparse.Namespace
) -> int:
    kernels = [generate(seed) for seed in seeds]
    checked = runner.check(kernels, backends, f"from{seeds[0]}")
    lines = []
    for kernel, failures in zip(kernels, checked, strict=True):
        for name in backends:
            failure = failures.get("oracle") or failures.get(name)
            lines.append(f"{kernel.seed} {name} {failure.kind if failure else 'ok'}\n")
        if failures:
            report(runner, kernel, failures, options)
    if options.log:
        with options.log.open("a") as log:
            log.write("".join(lines))
    failed = sum(map(bool, checked))
    print(f"seeds {seeds[0]} to {seeds[-1]} on {', '.join(backends)}: {failed} failed", flush=True)
    return failed


def main(words: Sequence[str] | None = None) -> int:
    options = parse(words)
    if options.programs:
        options.programs.mkdir(parents=True, exist_ok=True)
    work = batches(options)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        runner = Runner(
            Path(folder),
            smeltcc=options.smeltcc,
            nvcc=options.nvcc,
            programs=options.programs,
            sanitizes=options.sanitize,
            validates=not options.no_validation,
            seconds=options.timeout,
        )
        runs = [pool.submit(run_batch, runner, seeds, names, options) for seeds, names in work]
        try:
            failed = sum(run.result() for run in runs)
        finally:
            pool.shutdown(cancel_futures=True)
    print(f"{sum(len(seeds) for seeds, _ in work)} kernels, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
