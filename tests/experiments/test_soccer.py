import json
from random import Random

import pytest

from qbot.experiments.pitch import Action, Body, Pitch
from qbot.experiments.soccer import play_series

IDLE = Action.TURN_BALL  # for a player that is far from the ball


class Still(Random):
    """No noise."""

    def random(self):
        return 0.0


@pytest.fixture
def pitch():
    return Pitch(Still())


def test_dashes_gather_speed_towards_a_metre_a_cycle(pitch):
    for expected in (0.6, 0.6 + 0.84, 0.6 + 0.84 + 0.936):
        pitch.step((Action.GET_BALL, IDLE))
        assert pitch.players[0].position == pytest.approx(-10 + expected)
    assert pitch.players[1].position == 10


def test_a_kick_and_its_decay(pitch):
    pitch.ball.position = pitch.players[0].position + 0.385
    pitch.step((Action.KICK_TO_GOAL, IDLE))
    assert pitch.ball.velocity == pytest.approx(2.7 * 0.94)


@pytest.mark.parametrize(("ahead", "applicable"), [(1.09, [0]), (1.08, [1]), (-1.08, [1, 2]), (-1.09, [0])])
@pytest.mark.parametrize("side", [0, 1])
def test_preconditions(pitch, side, ahead, applicable):
    pitch.ball.position = pitch.players[side].position + ahead * (1 - 2 * side)
    assert [action for action in Action if pitch.applies(side, action)] == applicable


def test_turning_brings_the_ball_in_front_and_keeps_it_in_reach(pitch):
    pitch.ball.position = pitch.players[0].position - 0.6
    pitch.step((Action.TURN_BALL, IDLE))
    assert [action for action in Action if pitch.applies(0, action)] == [Action.KICK_TO_GOAL]


@pytest.mark.parametrize(("ball", "goals"), [(52 + 7j, [1, 0]), (-52 - 7j, [0, 1]), (52 + 7.02j, [0, 0])])
def test_goals(pitch, ball, goals):
    pitch.ball = Body(ball, complex(ball.real / 52))
    pitch.step((IDLE, IDLE))
    assert pitch.goals == goals
    assert abs(pitch.ball.position.real) < 52


def test_the_lead_grows_with_the_probability_of_the_best_action():
    level, ahead, far_ahead = (play_series(greedy, seed=1, matches=4) for greedy in (0, 0.2, 0.8))
    assert abs(level.lead) < level.goals_for / 2 < ahead.lead < far_ahead.lead
    assert far_ahead.wins == 4


@pytest.mark.slow
def test_the_command(qbot, tmp_path, page):
    results = json.loads(qbot("reproduce", "soccer", "--seeds", 1, "--json").stdout)
    level, ahead, far_ahead = results["experiments"]
    assert [experiment["greedy"] for experiment in results["experiments"]] == [0, 0.2, 0.8]
    assert level["goals_for"] == pytest.approx(level["goals_against"], rel=0.3)
    assert level["goals_for"] < ahead["goals_for"] < far_ahead["goals_for"]
    assert far_ahead["wins"] >= 9
    page.goto((tmp_path / results["page"]).as_uri())
    assert "a model of that server" in page.inner_text("main")
    assert page.evaluate("document.querySelector('img').naturalWidth") > 500


def test_the_pitch_favours_neither_side():
    one, mirrored, choices = Pitch(Still()), Pitch(Still()), Random(1)
    for _ in range(300):
        actions = choices.randrange(3), choices.randrange(3)
        one.step(actions)
        mirrored.step(actions[::-1])
        assert one.ball.position == pytest.approx(-mirrored.ball.position, abs=1e-6)
    assert one.ball.position
