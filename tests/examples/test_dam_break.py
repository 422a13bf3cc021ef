"""examples/dam_break, built and run as a user would."""

import json
import re
import struct
import sys
import zlib
from pathlib import Path

import pytest

import example
import harness
import surge_front
from history import largest_difference, read_history

HERE = Path(__file__).parent
COARSE = ["--spacing", "0.04"]
COARSE_FLUID = 10 * 16 * 7


def simulate(program, backend, folder, *options, env=None):
    harness.run_on(backend, program, *options, "--no-frames", "--output", folder, env=env)
    return read_history(folder / "history.csv")


def test_spirv_is_valid(program):
    harness.validate_spirv(program.parent)


@pytest.fixture(scope="module")
def parts(program, smeltcc):
    names = ["scan", "radix_sort", "cell_list", "neighbour_list"]
    objects = [program.with_name(f"{name}.cu.o") for name in names]
    output = program.with_name("parts")
    smeltcc("-O2", "-I", example.EXAMPLE, HERE / "dam_break_parts.cu", *objects, "-o", output)
    return output


def test_parts_match_plain_loops(parts, backend, run_on):
    assert run_on(backend, parts).stdout == "scan ok\nsort ok\nneighbours ok\n"


# Software Vulkan and the Metal stand-in are too slow for the whole of the recording.
@pytest.mark.parametrize(
    ("backend", "end_time"),
    [("cpu", 0.3), ("vulkan", 0.03), ("metal", 0.01), (harness.HARDWARE, 0.3)],
)
def test_agrees_with_nvcc(program, backend, end_time, tmp_path):
    history = simulate(program, backend, tmp_path, *COARSE, "--end-time", end_time)
    recorded = read_history(HERE / "nvcc_history.csv")
    for column in ("fluid_particles", "kinetic_energy", "potential_energy", "energy", "front"):
        assert largest_difference(history, recorded, column, end_time) < 0.01, column


def test_threads_do_not_change_the_result(program, tmp_path):
    options = [*COARSE, "--end-time", "0.02"]
    one, three = (
        simulate(program, "cpu", tmp_path, *options, env={"SMELT_CPU_THREADS": threads})
        for threads in (1, 3)
    )
    assert one == three


def test_surge_front_follows_the_experiments(program, tmp_path):
    options = ["--geometry", "column", "--spacing", "0.0122", "--end-time", surge_front.END_TIME]
    front = surge_front.scaled_front(simulate(program, "cpu", tmp_path, *options))
    experiments = surge_front.read_experiments()
    assert [len(measured) for measured in experiments.values()] == [8, 8]
    for name, measured in experiments.items():
        assert surge_front.largest_error(front, measured) < 0.2, name


@pytest.fixture(scope="module")
def short_run(program, run_on, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "new folder"
    return folder, run_on("cpu", program, *COARSE, "--end-time", "0.025", "--output", folder)


def test_summary_and_progress(short_run):
    folder, result = short_run
    summary = example.read_summary(result.stdout)
    last = read_history(folder / "history.csv")[-1]
    assert summary["Particles"] == f"3125 ({COARSE_FLUID} fluid, of which 0 were removed)"
    assert summary["Steps"].endswith("(to t = 0.025 s)")
    assert summary["Time per step"].endswith(" ms")
    assert summary["Energy"].startswith(f"{last['energy']:.3f} J")
    assert summary["Front position"] == f"{last['front']:.4f} m"
    assert "100%" in result.stderr.splitlines()[-1]


def test_frames_hold_the_fluid(short_run):
    folder, _ = short_run
    frames = json.loads((folder / "fluid.vtk.series").read_text())["files"]
    assert [frame["time"] for frame in frames] == [0, 0.01, 0.02, 0.025]
    for frame, row in zip(frames, read_history(folder / "history.csv"), strict=True):
        data = (folder / frame["name"]).read_bytes()
        points = re.search(rb"POINTS %d float\n" % COARSE_FLUID, data)
        coordinates = struct.unpack_from(f">{3 * COARSE_FLUID}f", data, points.end())
        assert max(coordinates[::3]) + 0.02 == pytest.approx(row["front"])
        assert data[points.end() + 12 * COARSE_FLUID :].startswith(b"\nVERTICES")


def png_chunks(data):
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    chunks, at = {}, 8
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        assert zlib.crc32(data[at + 4 : end]) == int.from_bytes(data[end : end + 4])
        chunks[data[at + 4 : at + 8]] = data[at + 8 : end]
        at = end + 4
    return chunks


def test_picture_shows_water_beside_the_pillar(short_run):
    chunks = png_chunks((short_run[0] / "dam_break.png").read_bytes())
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    differences = zlib.decompress(chunks[b"IDAT"])
    stride = 1 + 3 * width
    assert differences[::stride] == b"\2" * height  # Each row is relative to the one above.

    def middle_row(x, channel):
        return sum(differences[1 + 3 * x + channel :: stride][: height // 2]) % 256

    blueness = [middle_row(x, 2) - middle_row(x, 0) for x in range(width)]
    water = [x for x in range(width) if blueness[x] > 60]
    pillar = [x for x in range(width) if blueness[x] < -60]
    assert len(water) > width / 8
    assert max(water) < min(pillar)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--spacing", "0"], "--spacing takes a number from 0.001 to 0.05, not '0'"),
        (["--spacing", "0,02"], "not '0,02'"),
        (["--end-time", "nan"], "--end-time takes a number"),
        (["--output"], "--output needs a value"),
        (["--geometry", "lake"], "--geometry takes tank or column"),
        (["--checkpoint", "0.1"], "need the build with MPI"),
        (["--fast"], "unknown option '--fast'"),
        (["--output", __file__], __file__),
    ],
)
def test_bad_options_are_explained(program, run_on, options, message):
    result = run_on("cpu", program, *options, check=False)
    assert result.returncode == 1
    assert message in result.stderr


def test_benchmark_compares_two_builds(program, run_on):
    """Smelt's own `nvcc` plays the other compiler, so the results must be the same."""
    script = harness.ROOT / "bench" / "dam_break.py"
    builds = ["--smelt-program", program, "--nvcc", harness.BUILD / "bin" / "nvcc"]
    size = [*COARSE, "--end-time", "0.02", "--rounds", "1"]
    report = run_on("cpu", sys.executable, script, *builds, *size).stdout
    assert "Largest difference in energy to 0.02 s: 0.0000%, within 1%" in report
    assert "Largest difference in front to 0.02 s: 0.0000%, within 1%" in report
    assert "Smelt / nvcc, solver: " in report
    assert "Speed-up over one CPU thread: " in report


@pytest.mark.parametrize("backend", ["cpu", "metal"])
def test_demo_compares_the_device_with_one_thread(program, run_on, backend):
    script = harness.ROOT / "bench" / "one_thread.sh"
    size = ["--spacing", "0.05", "--end-time", "0.002"]
    report = run_on(backend, script, program, "--compare", *size).stdout
    summary = example.read_summary(report)
    device = summary["All CPU threads" if backend == "cpu" else "GPU (metal)"]
    seconds, one_thread = (float(line.split()[0]) for line in (device, summary["One CPU thread"]))
    assert float(summary["Speed-up"].split()[0]) == pytest.approx(one_thread / seconds, abs=0.051)
    assert report.count(", within 1%") == 3
    assert ("No GPU is in use" in report) == (backend == "cpu")
    if backend == "cpu":
        assert "GPU busy" not in summary
    else:
        assert 0 < float(summary["GPU busy"].partition("%")[0]) <= 100
