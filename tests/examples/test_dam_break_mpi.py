"""examples/dam_break on several MPI ranks."""

import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

import example
import harness
import scaling
from history import largest_difference, read_history

HERE = Path(__file__).parent
COARSE = ["--spacing", "0.04"]
PARTICLES = 3125
FLUID = 1120

pytestmark = pytest.mark.xdist_group("test_dam_break")  # The two files share a build.


@pytest.fixture(scope="module")
def mpirun():
    return [*harness.mpirun(), "-x", "SMELT_CPU_THREADS=1"]


@pytest.fixture(scope="module")
def parallel(mpirun, program, smeltcc):
    """Only main.cu differs from the build without MPI."""
    objects = [path for path in program.parent.glob("*.c*.o") if path.name != "main.cu.o"]
    output = program.with_name("parallel")
    smeltcc("-O2", *example.MPI_FLAGS, example.EXAMPLE / "main.cu", *objects, "-o", output)
    return output


@pytest.fixture(scope="module")
def launch(mpirun, parallel):
    def run(ranks, folder, *options, check=True):
        command = [*mpirun, "-np", ranks, parallel, *COARSE, "--output", folder, *options]
        return harness.run_on("cpu", *command, check=check)

    return run


def assert_agrees(folder, end_time):
    """With nvcc's build on one GPU, and with not one particle lost or doubled."""
    history = read_history(folder / "history.csv")
    recorded = read_history(HERE / "nvcc_history.csv")
    assert {row["fluid_particles"] for row in history} == {FLUID}
    for column in ("kinetic_energy", "energy", "front"):
        assert largest_difference(history, recorded, column, end_time) < 0.01, column
    totals = Counter()
    for row in read_history(folder / "load.csv"):
        totals[row["time"]] += row["particles"]
    assert set(totals.values()) == {PARTICLES}


def counts_of(folder, rank):
    return [row["particles"] for row in read_history(folder / "load.csv") if row["rank"] == rank]


@pytest.mark.parametrize(("ranks", "options"), [(1, []), (2, ["--no-balance"]), (4, [])])
def test_ranks_agree_and_conserve_particles(launch, ranks, options, tmp_path):
    launch(ranks, tmp_path, "--end-time", 0.3, "--no-frames", *options)
    assert_agrees(tmp_path, 0.3)
    assert (len(set(counts_of(tmp_path, 0))) > 1) == (ranks > 1), "particles should migrate"


def test_ranks_may_use_different_backends(mpirun, parallel, run_on, tmp_path):
    job = [parallel, *COARSE, "--end-time", 0.01, "--no-frames", "--output", tmp_path]
    ranks = [[":", "-np", 1, harness.ROOT / "dev", "on", on, *job] for on in harness.TEST_BACKENDS]
    run_on("metal", "true")  # These say so if a backend is missing.
    run_on("vulkan", "true")
    result = run_on("cpu", *mpirun, *[word for rank in ranks for word in rank][1:])
    assert example.read_summary(result.stdout)["Device"].count("1 x ") == 3
    assert_agrees(tmp_path, 0.01)


def test_ranks_on_two_hosts(mpirun, parallel, run_on, tmp_path):
    script = HERE / "two_hosts.sh"
    hosts = ["unshare", "--map-root-user", "--net", script]
    if sys.platform != "linux":
        pytest.skip("only Linux has network namespaces")
    if (trial := harness.run(*hosts, "true", check=False)).returncode != 0:
        pytest.skip(f"network namespaces are not permitted here: {trial.stderr.strip()}")
    remote = ["--mca", "plm_rsh_agent", f"{script} --remote", "--host", "10.0.0.1:2,10.0.0.2:2"]
    report_host = ["sh", "-c", 'echo "on $(hostname)" && exec "$@"', "sh"]
    job = [parallel, *COARSE, "--end-time", 0.05, "--no-frames", "--output", tmp_path]
    result = run_on("cpu", *hosts, *mpirun, *remote, "-np", 4, *report_host, *job)
    assert result.stdout.count("on second\n") == 2
    assert_agrees(tmp_path, 0.05)


def test_faster_ranks_get_more_work(smeltcc, tmp_path):
    smeltcc("-I", example.EXAMPLE, HERE / "decomposition.cpp", "-o", tmp_path / "balance")
    rounds = harness.run(tmp_path / "balance").stdout.splitlines()
    assert rounds[0] == "0.200 0.200 0.200 0.200 0.200"
    assert rounds[-1] == "0.100 0.400 0.100 0.200 0.200"


@pytest.fixture(scope="module")
def first_part(launch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first_part")
    launch(3, folder, "--end-time", 0.02, "--checkpoint", 0.1)
    return folder


def read_points(piece):
    head, _, data = piece.read_bytes().partition(b"<AppendedData encoding='raw'>\n_")
    tree = ElementTree.fromstring(head + b"</VTKFile>")
    count = int(tree.find(".//Piece").get("NumberOfPoints"))
    offset = int(tree.find(".//Points/DataArray").get("offset"))
    size, *coordinates = struct.unpack_from(f"<Q{3 * count}f", data, offset)
    assert size == 12 * count
    return coordinates


def test_restart_on_other_ranks_carries_on_the_history_and_frames(launch, first_part, tmp_path):
    folder = shutil.copytree(first_part, tmp_path / "run")
    launch(2, folder, "--end-time", 0.04, "--restart", folder / "checkpoint.bin")
    assert_agrees(folder, 0.04)
    frames = ElementTree.parse(folder / "fluid.pvd").findall(".//DataSet")
    rows = read_history(folder / "history.csv")
    for frame, row, ranks in zip(frames, rows, [3, 3, 2, 2, 2], strict=True):
        assert float(frame.get("timestep")) == row["time"]
        pieces = ElementTree.parse(folder / frame.get("file")).findall(".//Piece")
        xs = [x for piece in pieces for x in read_points(folder / piece.get("Source"))[::3]]
        assert (len(pieces), len(xs)) == (ranks, FLUID)
        assert max(xs) + 0.02 == pytest.approx(row["front"])


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (lambda data: data[:-1], [], "is truncated"),
        (lambda data: data[: len(data) * 3 // 4], [], "is truncated"),
        (lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], [], "is damaged"),
        (lambda data: data[:8] + b"\2" + data[9:], [], "has version 2"),
        (lambda data: data, ["--spacing", 0.05], "was made with --geometry tank --spacing 0.04"),
    ],
)
def test_bad_checkpoints_are_refused_by_name(launch, first_part, spoil, options, message, tmp_path):
    path = tmp_path / "spoilt.bin"
    path.write_bytes(spoil((first_part / "checkpoint.bin").read_bytes()))
    result = launch(2, tmp_path, "--restart", path, *options, check=False)
    assert result.returncode != 0
    assert f"the checkpoint {path} {message}" in result.stderr
    assert not (tmp_path / "history.csv").exists()


def test_a_dead_rank_ends_the_job_and_leaves_a_whole_checkpoint(mpirun, parallel, launch, tmp_path):
    note_pid = ["sh", "-c", f'echo $$ >"{tmp_path}/pid$OMPI_COMM_WORLD_RANK" && exec "$@"', "sh"]
    options = [*COARSE, "--end-time", "99", "--checkpoint", "0.01", "--no-frames"]
    command = [*mpirun, "-np", "2", *note_pid, parallel, *options, "--output", tmp_path]
    checkpoint = tmp_path / "checkpoint.bin"
    with subprocess.Popen(command, env=os.environ | {"SMELT_BACKEND": "cpu"}) as job:
        try:
            while job.poll() is None and not checkpoint.exists():
                time.sleep(0.01)
            os.kill(int((tmp_path / "pid1").read_text()), signal.SIGKILL)
            assert job.wait(harness.HANG_SECONDS) != 0
        finally:
            job.terminate()
    end_time = round(read_history(tmp_path / "history.csv")[-1]["time"] + 0.01, 2)
    launch(1, tmp_path, "--restart", checkpoint, "--end-time", end_time, "--no-frames")
    assert_agrees(tmp_path, end_time)


def test_excess_load_is_that_of_each_period():
    busy = {0: [0, 0], 0.05: [9, 0], 0.1: [3, 1], 0.2: [4, 2]}
    loads = [{"time": at, "busy_seconds": each} for at, ranks in busy.items() for each in ranks]
    assert scaling.excess_loads(loads, 0.1) == {0.1: 0.5, 0.2: 0}


def test_scaling_benchmark_runs(parallel):
    settings = {"rmaps_base_oversubscribe": 1, "mpi_yield_when_idle": 1}
    env = {f"OMPI_MCA_{name}": value for name, value in settings.items()}
    env |= {"OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1}
    size = [*COARSE, "--ranks", 2, "--steps", 5]
    command = [sys.executable, scaling.__file__, "weak", "--program", parallel, *size]
    report = harness.run(*command, env=env).stdout
    assert re.search(rf"^ +1 +{PARTICLES} .* 100%\n +2 +\d+ ", report, re.MULTILINE)
