import math
from dataclasses import replace

import pytest

from qbot import BattleSpec, Simulator
from qbot.brains.learner import Mode
from qbot.errors import InputError
from qbot.learning.problem import State, Transition
from qbot.roster import Partner
from qbot.training.bouts import Outcome, RoundScore, Trainee
from qbot.training.course import Course
from qbot.training.evaluation import Evaluation
from qbot.training.inspection import Knowledge
from qbot.training.trainer import Trainer

PARTNERS = tuple(Partner(f"sim.{name}") for name in ("RamFire", "Tracker", "SpinBot"))


def in_process(bouts):
    return [bout(Simulator()) for bout in bouts]


def trained(course, **settings):
    trainer = Trainer(Trainee.thesis(**settings), course, in_process)
    trainer.train()
    return trainer


def test_the_defaults_learn_to_beat_a_rammer():
    before, after = trained(Course(PARTNERS[:1], BattleSpec(150, 1), evaluations=1, evaluation_rounds=30)).curve
    assert (before.rounds, after.rounds) == (0, 150)
    assert after.share_ci95[0] > before.share_ci95[1]


def test_batches_of_one_are_one_learner_fighting_on():
    course = Course(PARTNERS, BattleSpec(12, 1), battle_rounds=4, batch=1, evaluations=0)
    brain = Trainee.thesis(preset="thesis").create(None, Mode.TRAIN)
    for done in (0, 4, 8):
        ((opponent, spec),) = course.next_batch(done, done)
        Simulator().fight(brain, opponent, spec=spec)
    weights = trained(course, preset="thesis").brain.agent.function.weights
    assert weights.any()
    assert weights.tolist() == brain.agent.function.weights.tolist()


def test_evaluating_does_not_change_what_is_learned():
    course = Course(PARTNERS, BattleSpec(9, 1), battle_rounds=2, evaluations=0)
    plain, measured = trained(course), trained(replace(course, evaluations=2, evaluation_rounds=2))
    assert [point.rounds for point in measured.curve] == [0, 4, 9]
    assert plain.brain.agent.function.weights.tolist() == measured.brain.agent.function.weights.tolist()


def test_no_two_battles_share_a_seed_and_each_opponent_has_its_turn():
    course = Course(PARTNERS, BattleSpec(85, 1), batch=20)
    first_run, second_run = course.next_batch(0, 0), course.next_batch(85, 0)
    assert [spec.rounds for _, spec in first_run] == [10] * 8 + [5]
    assert all({opponent for opponent, _ in first_run[at : at + 3]} == set(PARTNERS) for at in (0, 3, 6))
    assert {opponent for opponent, _ in course.evaluation_battles()} == set(PARTNERS)
    seeds = [spec.seed for _, spec in first_run + second_run + course.evaluation_battles()]
    assert len(set(seeds)) == len(seeds)


@pytest.mark.parametrize("wrong", [{"batch": 0}, {"battle_rounds": 0}, {"evaluations": -1}, {"evaluation_rounds": 1}])
def test_sizes_out_of_range(wrong):
    with pytest.raises(InputError, match="must be from"):
        Course(PARTNERS, BattleSpec(), **wrong)


def test_an_evaluation_weighs_opponents_equally():
    weak = Outcome("weak", [RoundScore(180, 0, True)] * 8, 0, [])
    strong = Outcome("strong", [RoundScore(10, 150, False), RoundScore(30, 130, False)] * 2, 0, [])
    result = Evaluation.of(7, [weak, strong])
    assert (result.score, result.share, result.wins, result.evaluated_rounds) == (100, 56.25, 50, 12)
    margin = 3.182446 * math.sqrt(400 / 3 / 4) / 2
    assert result.score_ci95 == pytest.approx((100 - margin, 100 + margin))


def test_knowledge_weighs_states_by_their_visits():
    brain = Trainee.thesis(preset="thesis", alpha="1", movement="ram").create(None, Mode.TRAIN)
    features = brain.agent.feature_sums[0].copy()
    assert Knowledge(brain).by_segment()[0].value is None
    for number, action, reward in [(0, 5, 100.0)] * 3 + [(3, 4, 20.0)]:
        brain.agent.learn(Transition(State(number, features), action, reward))
    rows = {row[:2]: row[2:] for row in Knowledge(brain).by_segment()}
    assert rows["distance", "close"] == (4, 80, "circular + ram")
    assert rows["enemy energy", "10-25"] == (1, 20, "head-on + ram")
    assert rows["distance", "far"] == (0, None, None)
    actions = Knowledge(brain).by_action()
    assert len(actions) == 4
    assert actions[:2] == [("circular + ram", 3, 75, 75), ("head-on + ram", 1, 5, 25)]
