"""The arithmetic behind the benchmarks' verdicts."""

import math
from xml.etree import ElementTree

import pytest

import dam_break
import surge_front
from common import BenchError
from example import Run
from history import largest_difference
from plot import draw_plot


def history(*energies):
    return [{"time": i / 5, "energy": energy, "front": 1} for i, energy in enumerate(energies)]


def run(seconds, *energies):
    return Run("GPU", 1, 1, seconds, seconds, history(*energies))


@pytest.mark.parametrize(
    ("energies", "agree"),
    [((100, 100.9, 100), True), ((100, 98.9, 100), False), ((100, 100, 50), True)],
)
def test_agreement_is_one_percent_up_to_its_time(energies, agree):
    assert dam_break.compare([run(1, *energies)], [run(1, 100, 100, 100)]) is agree


def test_ratio_is_of_medians(capsys):
    dam_break.compare([run(s, 1) for s in (9, 3, 2)], [run(s, 1) for s in (2, 1, 2)])
    assert "Smelt / nvcc, solver: 1.500 " in capsys.readouterr().out


def test_builds_on_different_devices_are_not_compared(monkeypatch):
    monkeypatch.setattr(dam_break, "simulate", lambda device, *_: Run(device, 1, 1, 1, 1, []))
    with pytest.raises(BenchError, match="runs on CPU, nvcc's on GPU"):
        dam_break.warm_up({"Smelt": "CPU", "nvcc": "GPU"}, 0.04)


def test_nan_never_agrees():
    assert largest_difference(history(1, math.nan, 1), history(1, 1, 1), "energy", 1) == math.inf


def test_a_shorter_history_is_refused():
    with pytest.raises(ValueError, match="different times"):
        largest_difference(history(1), history(1, 1), "energy", 1)


def test_front_is_interpolated_but_not_extrapolated():
    front = [(0, 1), (2, 3)]
    assert surge_front.largest_error(front, [(1, 2.5), (2, 3)]) == pytest.approx(0.2)
    with pytest.raises(BenchError, match="ends before"):
        surge_front.largest_error(front, [(2.1, 3)])


def test_plot_has_a_dot_for_each_measurement():
    svg = draw_plot(("x", "y"), {"run": [(0, 1), (2, 3)]}, {"lab": [(1, 1), (2, 2)]}, 0.2)
    *dots, _legend = ElementTree.fromstring(svg).findall("{*}circle")
    assert [dot.get("cx") for dot in dots] == ["380.0", "700.0"]
