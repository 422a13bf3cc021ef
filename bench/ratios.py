"""The table of medians and their ratios, and the targets for Smelt's time over nvcc's."""

import statistics

# Milliseconds in each round, by job and version. The last version is the reference.
Times = dict[str, dict[str, list[float]]]

DAM_BREAK = "dam_break"
MEAN_TARGET = 1.0
KERNEL_TARGET = 1.25
# Jobs that time the runtime are listed apart, and are not in the mean.
RUNTIME_TARGETS = {
    "batched launch": 1.0,
    "launch and wait": None,
    "copy to device, pageable": 1.1,
    "copy to host, pageable": 1.1,
    "copy to device, pinned": 1.1,
    "copy to host, pinned": 1.1,
}
TARGETS = {DAM_BREAK: 1.0} | RUNTIME_TARGETS


def format_row(name: str, cells: list[str], headings: list[str], verdict: str) -> str:
    padded = (cell.rjust(max(12, len(top) + 2)) for cell, top in zip(cells, headings, strict=True))
    return f"{name:<26}{''.join(padded)}  {verdict}".rstrip()


def format_table(times: Times, with_targets: bool) -> str:
    """Each version's median time, and its ratio to the reference's."""
    labels = list(next(iter(times.values())))
    medians = {job: [statistics.median(by[label]) for label in labels] for job, by in times.items()}
    ratios = {job: [time / row[-1] for time in row[:-1]] for job, row in medians.items()}
    quotients = [f"{label} / {labels[-1]}" for label in labels[:-1]]
    headings = [f"{label}, ms" for label in labels] + quotients

    def row(name: str, cells: list[str], values: list[float], target: float | None) -> str:
        verdict = ""
        if with_targets and target:
            verdict = f"{target:.2f}" + (" MISSED" if max(values) > target else "")
        return format_row(name, cells + [f"{value:.3f}" for value in values], headings, verdict)

    def job_row(job: str) -> str:
        cells = [f"{time:#.4g}" if time < 1000 else f"{time:.0f}" for time in medians[job]]
        return row(job, cells, ratios[job], TARGETS.get(job, KERNEL_TARGET))

    lines = [format_row("", headings, headings, "target" if with_targets else "")]
    kernels = [job for job in times if job not in RUNTIME_TARGETS]
    lines += map(job_row, kernels)
    if kernels and quotients:
        columns = zip(*(ratios[job] for job in kernels), strict=True)
        means = [statistics.geometric_mean(column) for column in columns]
        lines.append(
            row(f"Geometric mean of {len(kernels)}", [""] * len(labels), means, MEAN_TARGET)
        )
    lines += [job_row(job) for job in RUNTIME_TARGETS if job in times]
    return "\n".join(lines)
