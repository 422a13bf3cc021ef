"""The Metal backend, on the stand-in, whose settings imitate the Macs that it must cope with."""

import re

import pytest

import harness

# With the other tests of the same program, so that it is compiled once.
pytestmark = pytest.mark.xdist_group("test_runtime")

WORKS = "3 cudaSuccess\n"
MIB = 1 << 20


@pytest.fixture
def run(program, tmp_path):
    def run_scenario(scenario, env=None, **settings):
        return harness.run_on_standin(tmp_path, program, scenario, env=env, **settings)

    return run_scenario


def numbers(pattern, calls):
    return [int(number) for number in re.findall(pattern, calls, re.MULTILINE)]


def test_metal_is_the_default(program, run_on):
    result = run_on("metal", "env", "-u", "SMELT_BACKEND", program, "properties")
    assert "Apple" in result.stdout


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"MACOS": 14}, "needs macOS 15"), ({"NAME": "AMD Radeon Pro 5500M"}, "needs an Apple GPU")],
)
def test_an_unusable_mac_is_explained(run, settings, reason):
    result = run("plain", **settings)
    assert result.stdout == "0 cudaErrorNoDevice\n"
    assert reason in result.stderr


def test_a_residency_set_spares_the_encoders(run):
    result = run("plain")
    assert result.stdout == WORKS
    assert not numbers(r"^use bytes=(\d+)", result.calls)


def test_a_virtual_machine_names_its_buffers_to_each_encoder(run):
    result = run("dependent-commands", VIRTUAL=1, NAME="Apple Paravirtual device")
    assert result.stdout == "102 in order cudaSuccess\n"
    assert numbers(r"^use bytes=(\d+)", result.calls)


@pytest.mark.parametrize("virtual", [0, 1])
def test_memory_stops_short_of_the_working_set(run, virtual):
    result = run("exhaust-memory", WORKING_SET=500 * MIB, MAX_BUFFER=500 * MIB, VIRTUAL=virtual)
    assert result.stdout == f"{475 * MIB} 11 cudaErrorMemoryAllocation\ncudaSuccess\n"


def test_the_largest_buffer_is_named(run):
    result = run("exhaust-memory", WORKING_SET=500 * MIB, MAX_BUFFER=50 * MIB)
    assert result.stdout.endswith("\ncudaErrorMemoryAllocation\n")
    assert f"cannot hold {50 * MIB} bytes" in result.stderr


def test_a_failed_command_buffer_is_an_error_until_reset(run):
    result = run("crash")
    assert result.stdout.endswith("cudaErrorIllegalAddress\n" + WORKS)
    assert re.search(
        r"smelt: the GPU failed while it ran .*printThenStore\(int\*\): \w", result.stderr
    )


def test_a_block_beyond_the_pipelines_limit_is_an_error(run):
    result = run("growing-blocks", THREAD_LIMIT=768)
    works = "1 cudaSuccess"
    assert result.stdout.splitlines() == [works, works, "0 cudaErrorLaunchOutOfResources", works]
    assert re.search(r"countBlocks\(int\*\) needs 1024 threads .* allows it 768", result.stderr)


def test_pipelines_are_built_for_the_block(run):
    result = run("growing-blocks")
    assert result.stdout == "1 cudaSuccess\n" * 4
    assert numbers(r"^pipeline .* threads=(\d+)", result.calls) == [128, 768, 1024, 32]


def test_a_long_grid_is_sliced_short_of_the_watchdog(run):
    whole = run("long-grid", {"SMELT_METAL_BATCH_MS": 0}, WATCHDOG=150_000)
    assert whole.stdout == "0 cudaErrorLaunchTimeout\n"
    assert "countBlocks(int*)" in whole.stderr
    # The grid has 153,600 threads, so its first slice is enough, however the clock sizes the rest.
    assert run("long-grid", WATCHDOG=150_000).stdout == "600 cudaSuccess\n"


def test_a_blit_is_split_at_2_gib(run):
    result = run("huge-fill")
    assert result.stdout == "aaaaaaaaaaaabbbb cudaSuccess\n"
    assert numbers(r"^fill bytes=(\d+)", result.calls) == [12, 2048 * MIB, 8]


def test_many_rows_take_one_dispatch(run):
    result = run("many-rows")
    assert result.stdout == "120000 cudaSuccess\n"
    assert re.findall(r"^dispatch '(\w+)'", result.calls, re.MULTILINE) == ["memset", "memcpy"]


def test_encoders_and_pipelines_bear_the_kernels_name(run):
    name = re.escape("'store(double*, double)'")
    assert len(re.findall(f"^dispatch {name} .* in {name}$", run("plain").calls, re.MULTILINE)) == 2


def test_a_capture_lasts_until_exit_with_an_encoder_for_each_launch(run, tmp_path):
    capture = {"SMELT_CAPTURE": tmp_path / "run.gputrace"}
    assert run("across-a-reset", capture).stdout == WORKS * 2
    commands = (tmp_path / "run.gputrace" / "commands.txt").read_text()
    assert commands.count("dispatch 'store(") == commands.count("encoder compute") == 4

    again = run("plain", capture)
    assert again.stdout == "0 cudaErrorInitializationError\n"
    assert "cannot capture to" in again.stderr
