"""What every engine promises. Each test runs on real Robocode and on the simulator."""

import math

import pytest

import qbot
from qbot import BattleSpec, BrainError, Command, EngineError, InputError, Start, events
from qbot.engines.battle import Seat

FACE_TO_FACE = (Start(400, 100, 0), Start(400, 400, math.pi))


@pytest.fixture(params=["robocode", "sim"])
def engine(request):
    return request.getfixturevalue("robocode_engine") if request.param == "robocode" else qbot.Simulator()


@pytest.fixture
def duck(engine):
    return "sim.SittingDuck" if engine.name == "sim" else "sample.SittingDuck"


class Script(qbot.Brain):
    """Answers with `plan(obs)`, and keeps all that it is told."""

    def __init__(self, plan=lambda obs: Command()):
        self.plan, self.seen, self.results, self.hooks = plan, [], [], []

    def start_battle(self, rules, rng):
        self.hooks.append(rules)

    def start_round(self):
        self.hooks.append("start")

    def act(self, obs):
        self.seen.append(obs)
        return self.plan(obs)

    def end_round(self, result):
        self.hooks.append("end")
        self.results.append(result)

    def end_battle(self, result):
        self.hooks.append(result)

    def events(self, kind):
        return [event for obs in self.seen for event in obs.events if isinstance(event, kind)]


def shooter():
    return Script(lambda obs: Command(fire=3 if obs.others else None))


def once(command):
    return Script(lambda obs: command if obs.time == 0 else Command())


def turns(engine, opponent, command, count, **settings):
    """The observations from time 0 of a seat that gives one command and then waits."""
    with engine.start(BattleSpec(1, 0, **settings), [Seat("one"), opponent]) as battle:
        return battle.start_round() + [battle.step([Command() if turn else command])[0] for turn in range(count)]


def test_a_kill_by_bullets_scores_damage_bonus_and_survival(engine, duck):
    result = engine.fight(shooter(), duck, rounds=2, seed=1, starts=FACE_TO_FACE)
    ours, theirs = result.results
    assert (result.engine, result.engine_version, result.seed, result.rounds) == (engine.name, engine.version, 1, 2)
    assert (ours.bullet_damage, ours.bullet_bonus, ours.survival, ours.last_survivor_bonus) == (200, 40, 100, 20)
    assert (ours.name, ours.score, ours.share, ours.firsts) == ("Script", 360, 100, 2)
    assert (theirs.score, theirs.firsts, theirs.seconds) == (0, 0, 2)


def test_hooks_come_in_order_and_a_winner_acts_until_it_is_halted(engine, duck):
    brain = shooter()
    result = engine.fight(brain, duck, rounds=2, width=900, starts=FACE_TO_FACE)
    assert brain.hooks == [qbot.Rules(900, 600, 2), "start", "end", "start", "end", result]
    decided = brain.events(events.Win)[0].time
    assert [(obs.round, obs.time) for obs in brain.seen] == [(r, t) for r in (0, 1) for t in range(decided + 122)]
    assert result.turns == 2 * (decided + 150)
    last = [type(event) for event in brain.seen[-122].events]
    assert last == [events.RoundEnded, events.Win, events.BattleEnded, events.RobotDeath, events.BulletHit]


def test_a_loser_gets_its_last_events_with_the_result(engine):
    loser = Script()
    engine.fight(shooter(), loser, rounds=1, starts=FACE_TO_FACE)
    (result,) = loser.results
    assert (result.index, result.won, result.score) == (1, False, 0)
    assert [type(event) for event in result.events[-2:]] == [events.HitByBullet, events.Death]
    assert result.events[-1].time == loser.seen[-1].time + 1


def test_dying_on_the_same_turn_gives_both_a_first_place(engine):
    result = engine.fight(Script(), Script(), rounds=1, inactivity_time=1)
    assert [(row.name, row.firsts, row.survival) for row in result.results] == [
        ("Script (1)", 1, 0),
        ("Script (2)", 1, 0),
    ]


def test_shots_wait_for_the_gun_and_are_numbered(engine, duck):
    brain = shooter()
    engine.fight(brain, duck, rounds=1, starts=FACE_TO_FACE)
    fired = brain.events(events.BulletFired)
    assert [(event.time, event.bullet.id) for event in fired[:2]] == [(31, 1), (47, 2)]
    assert fired[0].bullet == events.Bullet(1, "Script", 400, 100, 0, 3)
    hit = brain.events(events.BulletHit)[0]
    assert (hit.time, hit.name, hit.energy, hit.bullet.id) == (56, duck, 84, 1)


def test_a_drive_speeds_up_brakes_and_stops_at_its_distance(engine, duck):
    seen = turns(engine, duck, Command(ahead=60), 14, starts=FACE_TO_FACE)
    assert [obs.velocity for obs in seen] == [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 7, 5, 3, 1, 0]
    assert (seen[-1].y, seen[-1].distance_remaining) == (160, 0)


def test_gun_and_radar_ride_on_the_body_only_when_told(engine, duck):
    free = turns(engine, duck, Command(turn=0.3), 3, starts=FACE_TO_FACE)[-1]
    fixed = Command(turn=0.3, adjust_gun_for_body=False, adjust_radar_for_body=False)
    carried = turns(engine, duck, fixed, 3, starts=FACE_TO_FACE)[-1]
    assert (free.heading, math.sin(free.gun_heading), math.sin(free.radar_heading)) == pytest.approx((0.3, 0, 0))
    assert (carried.heading, carried.gun_heading, carried.radar_heading) == pytest.approx((0.3, 0.3, 0.3))


def test_a_wall_stops_and_hurts(engine, duck):
    seen = turns(engine, duck, Command(ahead=-math.inf), 14, starts=FACE_TO_FACE)
    assert (seen[-1].y, seen[-1].velocity, seen[-1].energy) == (18, 0, 97)
    assert seen[-1].events[0] == events.HitWall(14, -math.pi)


def test_a_still_radar_scans_only_when_asked(engine, duck):
    seen = turns(engine, duck, Command(scan=True), 2, starts=FACE_TO_FACE, hide_enemy_names=True)
    assert [obs.scans for obs in seen] == [(), (events.ScannedRobot(1, "#1", 100, 0, 300, math.pi, 0),), ()]


def test_a_ram_costs_both_and_scores_for_the_rammer(engine):
    rammer, victim = once(Command(ahead=500)), Script()
    engine.fight(rammer, victim, rounds=1, starts=FACE_TO_FACE, inactivity_time=50)
    (ours,), (theirs,) = rammer.events(events.HitRobot), victim.events(events.HitRobot)
    assert (ours.my_fault, ours.energy, theirs.my_fault, theirs.energy) == (True, 99.4, False, 99.4)
    assert [score.ram_damage for score in rammer.results[0].scores] == [1.2, 0]


def test_idle_robots_are_zapped(engine, duck):
    seen = turns(engine, duck, Command(), 23, inactivity_time=20)
    assert [obs.energy for obs in seen[-3:]] == pytest.approx([100, 99.9, 99.8])


def test_a_seed_gives_the_same_starts_on_every_engine(engine, duck):
    with engine.start(BattleSpec(1, 7), [Seat("one"), duck]) as battle:
        (obs,) = battle.start_round()
    assert (obs.x, obs.y, obs.heading) == (294.1989994203855, 128.27346983820055, 6.269284498898034)
    assert turns(engine, duck, Command(), 0)[0].x != obs.x


def test_ten_robots_take_every_place(engine, duck):
    sweeper = Script(lambda obs: Command(gun=0.05, radar=0.05, fire=3 if obs.scans else None))
    result = engine.fight(sweeper, *[duck] * 9, rounds=1, seed=3, width=400, height=400, inactivity_time=100)
    assert sweeper.seen[0].others == 9
    assert [row.name for row in result.results[1:]] == [f"{duck} ({number})" for number in range(1, 10)]
    assert (result.results[0].firsts, result.results[0].survival, result.results[0].last_survivor_bonus) == (1, 450, 90)


def test_a_round_can_be_ended_early_and_is_recorded_whole(engine, duck):
    with engine.start(BattleSpec(1, starts=FACE_TO_FACE, inactivity_time=40), [Seat("a"), duck], True, True) as battle:
        battle.start_round()
        for _ in range(31):
            (obs,) = battle.step([Command(fire=1, say="bang" if battle.snapshot().time == 3 else None)])
        now = battle.snapshot()
        results = battle.end_round()
        recording = battle.recording()
    assert (now.time, now.robots[0].energy, now.bullets) == (obs.time, 99, ((0, 400, 117, 0, 1),))
    assert [picture.time for picture in recording] == list(range(results[0].turns + 1))
    assert recording[31] == now
    assert "bang\n" in battle.standings[0].console
    assert results[0].won


def test_a_new_battle_abandons_the_old(engine, duck):
    old = engine.start(BattleSpec(), [Seat("a"), duck])
    old.start_round()
    assert engine.fight(shooter(), duck, rounds=1, starts=FACE_TO_FACE).results[0].score == 180
    with pytest.raises(EngineError):
        old.step([Command()])
    with pytest.raises(EngineError, match="0 of 10 rounds"):
        old.result()


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (lambda obs: None, "must return"),
        (lambda obs: Command(turn=math.nan), "turn is nan"),
        (lambda obs: 1 / 0, "Zero"),
    ],
)
def test_a_faulty_brain_is_named(engine, duck, plan, message):
    with pytest.raises(BrainError, match=message):
        engine.fight(Script(plan), duck)


def test_an_unknown_robot_or_a_lone_one_is_bad_input(engine):
    with pytest.raises(InputError, match=r"nobody\.Here"):
        engine.fight(Script(), "nobody.Here")
    with pytest.raises(InputError, match="2 to 10"):
        engine.fight(Script())
