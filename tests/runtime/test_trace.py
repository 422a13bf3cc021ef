"""SMELT_TRACE and SMELT_PROFILE."""

import itertools
import json

import pytest

import harness

# With the other tests of the same program, so that it is compiled once.
pytestmark = pytest.mark.xdist_group("test_runtime")

KERNEL = "countBlocks(int*)"
UPLOAD = "memcpy, host to device"
DOWNLOAD = "memcpy, device to host"


def spans_in(path):
    """The file's spans, each with the name of its track."""
    events = json.loads(path.read_text())["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    return [event | {"track": tracks[event["tid"]]} for event in events if event["ph"] == "X"]


def totals_in(text):
    """(calls, milliseconds) by name."""
    rows = [line.split(maxsplit=4) for line in text.partition("Name\n")[2].splitlines()]
    return {name: (int(calls), float(total)) for _, total, calls, _, name in rows}


@pytest.mark.parametrize("scenario", ["timeline", "timeline-cut-short"])
def test_a_trace_has_each_command_in_its_stream(program, backend, run_on, tmp_path, scenario):
    path = tmp_path / "trace.json"
    run_on(backend, program, scenario, env={"SMELT_TRACE": path})
    spans = spans_in(path)
    *upload, fill, first, second, download = spans
    assert {(part["name"], part["track"]) for part in upload} == {(UPLOAD, "default stream")}
    assert sum(part["args"]["bytes"] for part in upload) == 2 << 20
    shape = {"grid": [3, 2, 1], "block": [32, 1, 1], "dynamic_shared_bytes": 16}
    assert [(s["name"], s["track"], s["args"]) for s in (fill, first, second, download)] == [
        ("memset", "stream 1", {"bytes": 64}),
        (KERNEL, "stream 1", shape),
        (KERNEL, "stream 1", shape),
        (DOWNLOAD, "default stream", {"bytes": 24}),
    ]
    assert first["dur"] > 0
    for earlier, later in itertools.pairwise(spans):
        assert earlier["ts"] + earlier["dur"] <= later["ts"] + 1e-4


def test_the_profile_adds_up_the_trace(program, backend, run_on, tmp_path):
    env = {"SMELT_PROFILE": 1, "SMELT_TRACE": tmp_path / "%p.json"}
    totals = totals_in(run_on(backend, program, "timeline", env=env).stderr)
    calls = {name: count for name, (count, _) in totals.items()}
    assert calls == {KERNEL: 2, UPLOAD: 1, DOWNLOAD: 1, "memset": 1}
    (path,) = tmp_path.glob("[0-9]*.json")
    microseconds = sum(span["dur"] for span in spans_in(path) if span["name"] == KERNEL)
    assert totals[KERNEL][1] == pytest.approx(microseconds / 1000, abs=0.0011)


def test_a_trace_covers_every_context(program, run_on, tmp_path):
    path = tmp_path / "trace.json"
    run_on("vulkan", program, "across-a-reset", env={"SMELT_TRACE": path})
    assert [span["cat"] for span in spans_in(path)].count("kernel") == 4


def test_a_trace_that_cannot_be_written_is_named(program, run_on):
    result = run_on("cpu", program, "plain", env={"SMELT_TRACE": program / "below_a_file"})
    assert result.stdout == "3 cudaSuccess\n"
    assert result.stderr.count("SMELT_TRACE") == 1


def test_smelt_run_prints_a_profile(tmp_path):
    source = tmp_path / "twice.cu"
    source.write_text("__global__ void k() {}\nint main() { k<<<1, 1>>>(); k<<<2, 1>>>(); }\n")
    env = {"SMELT_BACKEND": "cpu", "SMELT_CACHE_DIR": tmp_path}
    result = harness.run(harness.BUILD / "bin" / "smelt", "run", "--profile", source, env=env)
    assert totals_in(result.stderr)["k()"][0] == 2
