"""Kernels that are printed from their source: their text, their results, and what is refused."""

import re
import sys
from pathlib import Path

import pytest

import harness

INPUTS = Path(__file__).parent / "metal"
COMPILED = "from the compiler, because "


def translate(name, folder, config=""):
    """Returns the report, and the readable shaders by their paths."""
    (folder / "smelt.toml").write_text(config)
    project = folder / "project"
    options = ["--input", INPUTS / name, "--output", project, "--config", folder / "smelt.toml"]
    harness.run(harness.BUILD / "bin" / "smelt", "translate", "--language", "objc", *options)
    (shaders,) = project.glob("Sources/*/Shaders")
    files = [path for pattern in ("*.metal", "**/*.h") for path in shaders.glob(pattern)]
    texts = {str(path.relative_to(shaders)): path.read_text() for path in files}
    return (project / "REPORT.md").read_text(), texts


def run_translated(folder, env=None):
    if sys.platform != "darwin":
        harness.require_standin()
    return harness.run(harness.ROOT / "dev", "run-translated", folder / "project", env=env).stdout


@pytest.fixture(scope="module")
def readable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("readable")
    return folder, *translate("routes", folder)


def test_both_routes_give_the_same_results(readable, tmp_path):
    folder, report, _ = readable
    assert COMPILED not in report
    _, shaders = translate("routes", tmp_path, 'kernels = "compiled"')
    assert not shaders
    expected = (INPUTS / "routes" / "kernels.expected").read_text()
    assert run_translated(folder) == expected
    assert run_translated(tmp_path) == expected


def test_the_stand_in_gives_the_same_results_without_its_checks(readable):
    expected = (INPUTS / "routes" / "kernels.expected").read_text()
    assert run_translated(readable[0], {"SMELT_STANDIN_UNCHECKED": 1}) == expected


@pytest.mark.parametrize(
    "text",
    [
        """// y = a x + y
kernel void saxpy(constant SaxpyArguments& args [[buffer(0)]]) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < args.n) args.y[i] = args.a * args.x[i] + args.y[i];
}""",
        "#define TILE 8  // The side of a tile.\n",
        "  const device float* a;  // n by n\n",
        "  threadgroup float tileA[TILE][TILE], tileB[TILE][TILE];\n",
        "args.a[AT(row, start + threadIdx.x, args.n)]",
        "#pragma unroll\n    for (int k = 0; k < TILE; ++k)",
        "T blockSum(T value, threadgroup T (&partial)[Warps], WarpLanes warp_lanes) {",
        "value += warp_shuffle_down(warp_lanes, value, distance);",
        "partial[threadIdx.x] : T(0), WarpLanes::active());",
        "args.out[t] = below(x, WarpLanes::all());",
        "args.out[t] += warp_shuffle_xor(WarpLanes::active(), x, 1 << round);",
        "args.out[t] += 3 * below(x, WarpLanes::active());",
        "tile.shfl_xor(WarpLanes::all(), sum, step)",
        'template [[host_name("total_float_3")]] kernel void sums::total<float, 3>(',
        "int Interval::width() const device {",
        "void exchange(thread T& a, threadgroup T& b) {",
        'static_assert(sizeof(Options) == 32, "the host\'s layout");',
        "y <<= t % 4;",
    ],
)
def test_the_text_is_the_authors(readable, text):
    assert text in readable[2]["kernels.metal"]


def test_each_refusal_has_its_reason_and_line(tmp_path):
    report, shaders = translate("refused", tmp_path)
    assert not shaders
    source = (INPUTS / "refused" / "kernels.cu").read_text()
    reasons = re.findall(re.escape(COMPILED) + r"(.*) \(kernels\.cu:(\d+)\)", report)
    assert len(reasons) == source.count("__global__"), report
    for reason, line in reasons:
        _, mark, wanted = source.splitlines()[int(line) - 1].partition("  // ")
        assert mark and wanted in reason.replace("\\", ""), f"line {line}: {reason}"


def test_files_share_a_header_unless_they_see_it_differently(tmp_path):
    report, shaders = translate("headers", tmp_path, 'fp64 = "float"')
    assert COMPILED not in report
    header = shaders["lib/scale.h"]
    assert header.startswith("// Scales by a factor")
    assert "#define FACTOR 2\n" in header
    assert "inline float mean(float a, float b)" in header
    assert "unused" not in header
    assert '#include "lib/scale.h"' in shaders["first.metal"]
    assert '#include "lib/scale.h"' in shaders["second.metal"]
    assert "scale.h" not in shaders["third.metal"]
    assert "#define FACTOR 3\n" in shaders["third.metal"]
    assert "threadIdx" not in shaders["cuda_support.h"]


@pytest.mark.slow
def test_the_benchmark_says_where_it_ran():
    harness.require_standin()
    output = harness.run(sys.executable, harness.ROOT / "bench" / "translated.py", "--rounds", 1)
    assert "Metal stand-in" in output.stdout
    assert len(re.findall(r"^\w+ +[\d.]+ +[\d.]+ +[\d.]+$", output.stdout, re.MULTILINE)) == 5
