from qbot import Simulator, Spectator
from qbot.game.events import BulletFired, BulletHit


class Marks(Spectator):
    record = True

    def __init__(self):
        self.fired = self.hit = 0

    def after_act(self, place, brain, obs):
        self.fired += sum(type(event) is BulletFired for event in obs.events)
        self.hit += sum(type(event) is BulletHit for event in obs.events)


def hit_rate(gun):
    marks = Marks()
    Simulator().fight(f"thesis:gun={gun},movement=wave-surfing", "sim.Walls", rounds=6, seed=1, spectators=[marks])
    return marks.hit / marks.fired


def test_it_learns_to_lead_a_moving_target_and_a_seed_repeats_it():
    assert hit_rate("neural") == hit_rate("neural") > hit_rate("head-on") + 0.25
