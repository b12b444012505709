import math
from pathlib import Path

import numpy as np
import pytest

from qbot import Observation, Rules, Simulator, Spectator, Start
from qbot.brains.learner import Mode
from qbot.brains.thesis import ThesisBrain
from qbot.brains.thesis.brain import SHIPPED_TABLE
from qbot.brains.thesis.states import state_of
from qbot.errors import BrainError, InputError
from qbot.game.events import ScannedRobot
from qbot.learning.models import load_model, save_model
from qbot.perception import View

OWN_GUN = """
from qbot.strategies import Gun

class North(Gun):
    name = "north"
    observed = 0

    def observe(self, view):
        self.observed += 1

    def heading(self, view, enemy, power):
        return 0.0

class Broken(North):
    def __init__(self):
        1 / 0
"""


class Diary(Spectator):
    record = True

    def __init__(self):
        self.thoughts, self.results = [], []

    def after_act(self, place, brain, obs):
        self.thoughts.append(brain.thoughts())

    def after_round(self, battle, result):
        self.results.append(result)


def fight(brain, opponent="sim.SpinBot", rounds=3):
    diary = Diary()
    Simulator().fight(brain, opponent, rounds=rounds, seed=1, spectators=[diary])
    return diary


def learner(**settings):
    return ThesisBrain.create(settings, None, Mode.TRAIN)


@pytest.fixture
def own_gun(tmp_path):
    (tmp_path / "own.py").write_text(OWN_GUN)
    return f"{tmp_path / 'own.py'}:North"


@pytest.mark.parametrize(
    ("me", "enemy", "digits"),
    [
        ((400, 300, 100), (400, 440, 120), (0, 3, 3, 0, 0)),
        ((400, 150, 45), (400, 350, 45.1), (0, 3, 2, 0, 1)),
        ((400, 151, 10), (400, 352, 25), (1, 1, 0, 0, 0)),
        ((149, 149, 10.1), (651, 451, 0), (2, 0, 1, 2, 2)),
        ((30, 205, 26), (30, 389, 26), (0, 2, 2, 1, 2)),
    ],
)
def test_segments_and_the_hash_index(me, enemy, digits):
    (x, y, energy), (dx, dy) = me, (enemy[0] - me[0], enemy[1] - me[1])
    scan = ScannedRobot(1, "foe", enemy[2], math.atan2(dx, dy), math.hypot(dx, dy), 0.0, 0.0)
    view = View(Rules())
    view.update(Observation(0, 1, x, y, 0, 0, energy, 0, 0, 0, events=(scan,), scans=(scan,)))
    distance, enemy_energy, own_energy, enemy_place, own_place = digits
    assert state_of(view).number == distance + 3 * (enemy_energy + 4 * (own_energy + 4 * (enemy_place + 3 * own_place)))


def test_the_thesis_as_written():
    brain = learner(preset="thesis")
    assert brain.options == ThesisBrain().options
    assert brain.agent.function.weights.size == 432 * 16
    assert brain.steering.actions[1 + 4 * 2] == ("circular", "wave-surfing")
    diary = fight(brain, rounds=1)
    (episode,), score = brain.episodes, diary.results[0].score
    assert len(episode) == math.ceil((len(diary.thoughts) - 1) / 105) > 1
    assert [step.reward for step in episode] == [0] * (len(episode) - 1) + [score]
    weights = brain.agent.function.weights
    assert weights[episode[-1].action + 16 * episode[-1].state.number] == weights.sum() == pytest.approx(0.1 * score)
    for turn, thoughts in enumerate(diary.thoughts[:-1]):
        active = thoughts.strategies["gun"], thoughts.strategies["movement"]
        assert active == brain.steering.actions[episode[turn // 105].action]
    assert len(diary.thoughts[0].action_values) == 16
    assert any(thoughts.waves for thoughts in diary.thoughts)


@pytest.mark.parametrize("against", [0, 1.5])
def test_paying_early_keeps_the_sum_and_leaves_only_the_last_hits_and_bonuses(against):
    brain = learner(caution=str(against), gun="circular", movement="ram", interval="1", replay="0")
    for result, episode in zip(fight(brain, "sim.RamFire").results, brain.episodes, strict=True):
        ours, theirs = result.scores
        assert sum(step.reward for step in episode) == pytest.approx(ours.total - against * theirs.total)
        damage = ours.bullet_damage + ours.ram_damage - against * (theirs.bullet_damage + theirs.ram_damage)
        assert sum(step.reward for step in episode[:-1]) == pytest.approx(damage, abs=24)


def test_a_fixed_strategy_leaves_the_rest_to_the_learner():
    brain = learner(gun="GuessFactor", radar="infinity")
    active = {tuple(thoughts.strategies.values()) for thoughts in fight(brain).thoughts}
    assert {triple[:2] for triple in active} == {("infinity", "guess-factor")}
    assert len(active) > 1
    assert not brain.agent.visits.reshape(-1, 4)[:, [0, 1, 3]].any()


def test_a_users_gun_can_be_fixed_and_the_shipped_table_still_applies(own_gun):
    brain = ThesisBrain.from_settings({"gun": own_gun})
    assert brain.agent.episodes > 1000
    assert {thoughts.strategies["gun"] for thoughts in fight(brain, rounds=1).thoughts} == {"north"}


def test_a_users_gun_can_join_the_menu_and_observes_while_inactive(own_gun, tmp_path):
    brain = learner(guns=f"circular+{own_gun}", gun="circular")
    turns = len(fight(brain, "sim.SittingDuck", rounds=1).thoughts)
    assert brain.agent.problem.actions == 8
    assert brain.steering.crew.strategies[2].observed == turns - 1

    save_model(brain.model(), path := tmp_path / "own.npz")
    with pytest.raises(InputError, match="If you trust it"):
        ThesisBrain.from_settings({"model": str(path)})
    assert ThesisBrain.from_settings({"model": str(path), "guns": f"circular+{own_gun}"}).agent.episodes == 1


def test_a_users_gun_that_raises_shows_its_own_line(own_gun):
    with pytest.raises(BrainError, match="1 / 0"):
        learner(gun=own_gun.replace("North", "Broken"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"gun": "linear"}, "no gun 'linear'. Use one of head-on"),
        ({"guns": "circular+Circular"}, "each once"),
        ({"movement": "absent.py:Dance"}, "absent.py does not exist"),
        ({"movement": "absent:Dance"}, "needs the module absent"),
        ({"gun": ":"}, "file.py:Class"),
        ({"radar": "qbot.strategies.disabled:DisabledGun"}, "no subclass of qbot.strategies.Radar"),
        ({"tua": "40"}, "no setting 'tua'"),
        ({"interval": "0"}, "interval must be"),
        ({"preset": "best"}, "preset must be"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        ThesisBrain.from_settings(settings)


def test_a_fight_mostly_exploits_and_learns_in_memory_unless_told_otherwise():
    brain = ThesisBrain.from_settings({})
    before = brain.agent.function.weights.copy()
    fight(brain, rounds=1)
    assert (brain.agent.settings.explore, brain.agent.settings.epsilon.end) == ("epsilon", 0.01)
    assert (brain.agent.function.weights != before).any()
    told = ThesisBrain.from_settings({"gun": "circular", "tau": "40"}).agent
    assert (told.settings.explore, told.settings.tau.end) == ("boltzmann", 40)
    assert (told.function.weights == before).all()


def test_an_evaluation_neither_explores_nor_learns():
    model = learner(preset="thesis").model()
    model.arrays["weights"][5::16] = 0.001
    brain = ThesisBrain.create({"tau": "400"}, model, Mode.EVALUATE)
    assert {tuple(t.strategies.values()) for t in fight(brain).thoughts} == {("lock", "circular", "ram")}
    assert (brain.agent.function.weights == model.arrays["weights"]).all()


def test_a_model_of_another_shape_is_refused():
    model = learner().model()
    with pytest.raises(InputError, match="trained with values=shared, so it cannot be used with values=network"):
        ThesisBrain.create({"values": "network"}, model, Mode.TRAIN)
    model.arrays["weights"] = np.zeros(5)
    with pytest.raises(InputError, match="'weights' does not fit"):
        ThesisBrain.create({}, model, Mode.TRAIN)


@pytest.mark.parametrize(("values", "best"), [("table", 35.504), ("shared", 111.468), ("network", 292.308)])
def test_models_of_format_1_still_open_and_give_the_same_values(values, best):
    path = Path(__file__).with_name(f"format-1-{values}.npz")
    brain = ThesisBrain.from_settings({"model": str(path), "epsilon": "0"})
    assert (brain.agent.settings.values, brain.agent.episodes) == (values, 10)
    first = Diary()
    starts = (Start(100, 100, 0), Start(700, 500, 0))
    Simulator().fight(brain, "sim.Walls", rounds=1, seed=1, starts=starts, spectators=[first])
    assert max(first.thoughts[0].action_values.values()) == pytest.approx(best, abs=0.001)


def test_a_resumed_model_keeps_its_own_settings_and_not_todays_defaults():
    model = load_model(Path(__file__).with_name("format-1-shared.npz"))
    resumed = ThesisBrain.create({}, model, Mode.TRAIN).model().settings
    assert resumed == model.settings != learner().model().settings


def test_the_shipped_table_has_the_settings_of_its_documented_command():
    assert learner(discount="1", explore="epsilon", tau="20").model().settings == load_model(SHIPPED_TABLE).settings


def test_pushing_earns_the_rams_points_from_a_duck_in_a_fraction_of_the_turns():
    ram, push = (
        fight(learner(gun="disabled", movement=name), "sim.SittingDuck", rounds=1).results[0]
        for name in ("ram", "push")
    )
    assert push.scores[0].ram_damage == pytest.approx(ram.scores[0].ram_damage)
    assert push.scores[0].ram_damage > 199
    assert push.turns < ram.turns / 3


def test_the_shipped_table_beats_walls_in_robocode(robocode_engine):
    assert robocode_engine.fight("thesis", "sample.Walls", rounds=10, seed=1).results[0].share > 80
