import json
import math

import pytest

from qbot.arena import Venue
from qbot.experiments.beyond import reproduce_beyond
from qbot.experiments.findings import Claim, Estimate
from qbot.experiments.thesis import Size, reproduce_thesis
from qbot.experiments.trials import Laboratory


def test_estimates_and_verdicts():
    assert Estimate.of_difference([11, 22, 33], [10, 20, 30]) == pytest.approx((2, 4.302653 / math.sqrt(3)))
    estimates = [Estimate(3, 2), Estimate(1, 2), Estimate(-3, 2), Estimate.of([5])]
    assert [Claim.positive("", e, "").verdict for e in estimates] == ["holds", "unclear", "fails", "unclear"]
    assert [Claim.level("", e, "").verdict for e in estimates] == ["fails", "holds", "fails", "unclear"]


def test_missing_opponents_are_named_and_only_unfinished_trials_run_again(tmp_path):
    progress = []
    lab = Laboratory(Venue("sim"), tmp_path, 1, lambda stage, done, total: progress.append((done, total)))
    first = reproduce_thesis(lab, range(2), Size(20, 20, 20), ["D"]).write(tmp_path)
    assert first["missing"] == ["abc.Shadow 3.83c"]
    assert "left out: abc.Shadow 3.83c" in (tmp_path / "index.html").read_text()
    assert progress == [(0, 40), (20, 40), (40, 40)]

    next((tmp_path / "trials").iterdir()).write_text("[[1")
    assert reproduce_thesis(lab, range(2), Size(20, 20, 20), ["D"]).data["trials"] == first["trials"]
    assert progress[3:] == [(20, 40), (40, 40)]


def test_the_controls_differ_in_the_ram(tmp_path):
    lab = Laboratory(Venue("sim"), tmp_path, 1)
    report = reproduce_thesis(lab, range(1), Size(20, 20, 20), ["ram", "push"], "SittingDuck")
    at_random = {trial["ram"]: trial["last_tenth"]["mean"] for trial in report.data["trials"] if trial["tau"] == 400}
    assert 180 <= at_random["ram"] < at_random["push"]
    assert len(report.claims) == 4


@pytest.mark.slow
def test_the_thesis_in_robocode(qbot, tmp_path):
    figures = "--only", "values", "--only", "5.5"
    results = json.loads(qbot("reproduce", "thesis", *figures, "--rounds", 40, "--seeds", 1, "--json").stdout)
    assert (results["engine"], results["missing"]) == ("robocode", ["jam.RaikoMX 0.32"])
    assert len(results["trials"]) == 6
    leads = results["state_values"]["energy lead"]
    assert leads["+3"]["mean"] > leads["+0"]["mean"]
    assert [(tmp_path / path).is_file() for path in results["figures"]] == [True, True]


@pytest.mark.slow
def test_beyond_the_thesis(tmp_path):
    report = reproduce_beyond(Laboratory(Venue(), tmp_path, 1), ["sim.RamFire", "no.Such"], range(1), rounds=1000)
    results = report.write(tmp_path)
    shares = {name: method["share"]["mean"] for name, method in results["opponents"][0]["methods"].items()}
    assert results["missing"] == ["no.Such"]
    assert min(shares["default table"], shares["best fixed pair"]) > max(shares["thesis"], shares["random choice"])
