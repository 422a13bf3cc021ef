"""Settings, and the failures that are Smelt's own, as a program sees them."""

import json

import pytest

import harness

WORKS = "3 cudaSuccess\n"


def only_message(result):
    lines = [line for line in result.stderr.splitlines() if line.startswith("smelt: ")]
    assert len(lines) == 1, result.stderr
    return lines[0]


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_random_transfers(program, backend, run_on):
    assert run_on(backend, program, "random-transfers").stdout == "0 wrong cudaSuccess\n"


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_large_transfers(program, backend, run_on):
    assert run_on(backend, program, "large-transfers").stdout == "0 wrong cudaSuccess\n"


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_interleaved_streams(program, backend, run_on):
    assert run_on(backend, program, "interleaved-streams").stdout == "60 60 60 cudaSuccess\n"


def test_a_second_start_builds_no_pipeline(program, run_on, tmp_path):
    path = tmp_path / "statistics.json"
    env = {"SMELT_STATISTICS": path, "SMELT_CACHE_DIR": tmp_path}
    built = []
    for _ in range(2):
        run_on(harness.HARDWARE, program, "growing-blocks", env=env)
        statistics = json.loads(path.read_text())
        built.append(statistics["pipelines_built"])
    if statistics["backend"] == "metal":
        pytest.skip("Metal keeps its own cache, and does not tell what it finds there")
    assert built[0] >= 4
    assert built[1] == 0


def test_cpu_threads_are_the_multiprocessors(program, run_on):
    result = run_on("cpu", program, "properties", env={"SMELT_CPU_THREADS": 3})
    assert result.stdout.split()[:3] == ["12020", "7.0", "3"]


def test_software_vulkan_is_not_the_default(program, run_on):
    result = run_on("vulkan", "env", "-u", "SMELT_BACKEND", program, "properties")
    assert result.stdout == run_on("cpu", program, "properties").stdout


@pytest.mark.parametrize(
    ("backend", "setting", "error"),
    [
        ("cpu", "SMELT_BACKEND=opencl", "cudaErrorNoDevice"),
        ("cpu", "SMELT_CPU_THREADS=0", "cudaErrorInitializationError"),
        ("cpu", "SMELT_DEVICE=1", "cudaErrorInitializationError"),
        ("cpu", "SMELT_CAPTURE=a.gputrace", "cudaErrorInitializationError"),
        ("metal", "SMELT_METAL_BATCH_MS=soon", "cudaErrorInitializationError"),
        ("vulkan", "SMELT_VULKAN_DISABLE=Warps", "cudaErrorInitializationError"),
    ],
)
def test_a_bad_setting_is_named_once(program, run_on, backend, setting, error):
    result = run_on(backend, "env", setting, program, "plain")
    assert result.stdout == f"0 {error}\n"
    assert setting.split("=")[0] in only_message(result)


def test_a_forced_backend_never_falls_back(program, tmp_path):
    nothing = tmp_path / "no_driver.json"
    env = {"SMELT_BACKEND": "vulkan", "VK_DRIVER_FILES": nothing, "VK_ICD_FILENAMES": nothing}
    result = harness.run(program, "plain", env=env)
    assert result.stdout == "0 cudaErrorNoDevice\n"
    assert "has no device" in only_message(result)


def test_runs_without_optional_features(program, run_on):
    env = {"SMELT_VULKAN_DISABLE": "all-optional,FloatControls,MaximalReconvergence"}
    assert run_on("vulkan", program, "plain", env=env).stdout == WORKS


def test_doubles_work_without_the_feature(program, run_on):
    env = {"SMELT_VULKAN_DISABLE": "Float64"}
    assert run_on("vulkan", program, "plain", env=env).stdout == WORKS


def test_every_device_has_cudas_shared_memory(program, backend, run_on):
    assert run_on(backend, program, "large-shared").stdout == "232448 bytes, 0 wrong cudaSuccess\n"


def test_commands_and_events_keep_their_order(program, backend, run_on):
    assert run_on(backend, program, "dependent-commands").stdout == "102 in order cudaSuccess\n"


def test_statistics_cover_every_context(program, backend, run_on, tmp_path):
    path = tmp_path / "statistics.json"
    assert run_on(backend, program, "across-a-reset", env={"SMELT_STATISTICS": path}).stdout
    statistics = json.loads(path.read_text())
    assert (statistics["backend"], statistics["launches"]) == (backend, 4)
    assert run_on(backend, program, "properties").stdout.endswith(f" {statistics['device']}\n")
    assert 0 < statistics["busy_seconds"] <= statistics["elapsed_seconds"]


def test_statistics_that_cannot_be_written_are_named(program, run_on):
    result = run_on("cpu", program, "plain", env={"SMELT_STATISTICS": program / "below_a_file"})
    assert result.stdout == WORKS
    assert "SMELT_STATISTICS" in only_message(result)


def test_runs_with_a_cache_folder_that_cannot_be_made(program, run_on):
    env = {"SMELT_CACHE_DIR": program / "below_a_file"}
    assert run_on("vulkan", program, "plain", env=env).stdout == WORKS


def test_a_crashed_kernel_is_an_error_until_reset(program, run_on):
    result = run_on("cpu", program, "crash")
    assert result.stdout == "before the crash\ncudaErrorIllegalAddress\n" + WORKS
    assert "printThenStore(int*)" in only_message(result)


def test_a_full_log_keeps_whole_lines_and_recovers(program, backend, run_on):
    result = run_on(backend, program, "overflow-log")
    *kept, first_status, again, second_status = result.stdout.splitlines()
    assert 0 < len(kept) < 1000
    assert kept == [f"line {number}" for number in range(len(kept))]
    assert [first_status, again, second_status] == ["cudaSuccess", "line 0", "cudaSuccess"]
    assert "cudaLimitPrintfFifoSize" in only_message(result)


def test_a_host_function_may_not_call_the_runtime(program, backend, run_on):
    result = run_on(backend, program, "call-from-host-function")
    assert result.stdout == "cudaErrorNotPermitted\ncudaSuccess\n"


def test_exits_while_busy(program, backend, run_on):
    assert run_on(backend, program, "exit-while-busy").stdout == "leaving\n"


def test_exits_though_a_kernel_never_ends(program, run_on):
    assert run_on("cpu", program, "exit-while-stuck").stdout == "leaving\n"
