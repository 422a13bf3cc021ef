"""The verdicts of ./dev demo --compare, on histories written here."""

import pytest

import harness

AGREEMENT = harness.ROOT / "bench" / "agreement.awk"
REFERENCE = ["0,0,100,1", "0.2,2,100,1", "0.4,3,100,1"]


@pytest.mark.parametrize(
    ("rows", "status", "energy"),
    [
        (["0,0,100,1", "0.2,2,100.9,1", "0.4,3,50,1"], 0, "0.9000%, within"),
        (["0,0,100,1", "0.2,2,98,1", "0.4,3,100,1"], 1, "2.0000%, NOT within"),
        (["0,0,100,1", "0.2,2,-nan,1", "0.4,3,100,1"], 1, "100.0000%, NOT within"),
        (["0,0,100,1"], 1, "100.0000%, NOT within"),
        (["0,1e-9,100,1", "0.2,2,100,1"], 1, "0.0000%, within"),
    ],
)
def test_agreement_is_one_percent_up_to_its_time(tmp_path, rows, status, energy):
    for name, lines in [("reference", REFERENCE), ("other", rows)]:
        (tmp_path / name).write_text("\n".join(["time,kinetic_energy,energy,front", *lines, ""]))
    result = harness.run("awk", "-f", AGREEMENT, "reference", "other", cwd=tmp_path, check=False)
    assert result.returncode == status
    assert f"Largest difference in energy to 0.2 s: {energy} 1%\n" in result.stdout
