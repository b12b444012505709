"""Records a battle in either engine, and writes it as one HTML file that plays it."""

import base64
import gzip
import json
import math
from pathlib import Path
from typing import Any

from qbot.engines.battle import Battle
from qbot.engines.engine import Spectator, brain_failure
from qbot.errors import InputError
from qbot.game.brain import Brain
from qbot.game.results import BattleResult, RoundResult
from qbot.game.snapshot import Snapshot
from qbot.game.turn import Observation
from qbot.reports import write_page

MAX_ROUNDS = 500
# Of the 151 turns that the engine runs after a round is decided, enough to see the explosion.
_TURNS_AFTER_THE_END = 40


class Replay(Spectator):
    """Pass it to `fight` as a spectator, then `save` it. It shows the thoughts of the first brain that has any."""

    record = True

    def __init__(self, rounds: int = 1) -> None:
        if rounds > MAX_ROUNDS:
            raise InputError(f"A replay holds at most {MAX_ROUNDS} rounds, not {rounds:,}. Fight fewer.")
        self._rounds: list[dict[str, Any]] = []
        self._field = (0, 0)
        self._thinker: int | None = None
        self._minds: list[list[Any]] = []
        self._waves: dict[int, list[list[float]]] = {}

    def after_act(self, place: int, brain: Brain, obs: Observation) -> None:
        if self._thinker not in (None, place):
            return
        try:
            thoughts = brain.thoughts()
            if thoughts is None:
                return
            strategies = [[str(part), str(name)] for part, name in thoughts.strategies.items()]
            values = [[str(name), round(float(v), 2)] for name, v in thoughts.action_values.items() if math.isfinite(v)]
            waves = [_rounded(wave) for wave in thoughts.waves if all(map(math.isfinite, wave))]
        except Exception as error:
            raise brain_failure(brain.name, "failed in thoughts.", error) from error
        self._thinker, self._waves[obs.time] = place, waves
        if not self._minds or self._minds[-1][1:] != [strategies, values]:
            self._minds.append([obs.time, strategies, values])

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        snapshots = battle.recording()
        decided = next((s.time for s in snapshots if sum(robot.alive for robot in s.robots) < 2), len(snapshots))
        turns = [self._turn(snapshot) for snapshot in snapshots[: decided + _TURNS_AFTER_THE_END]]
        text = json.dumps({"turns": turns, "minds": self._minds}, separators=(",", ":"))
        self._rounds.append(
            {
                "packed": base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode(),
                "winners": [place for place, score in enumerate(result.scores) if score.firsts],
            }
        )
        self._field = battle.spec.width, battle.spec.height
        self._minds, self._waves = [], {}

    def _turn(self, snapshot: Snapshot) -> list[list[list[float]]]:
        robots = [
            [*_rounded((r.x, r.y, r.energy)), *_rounded((r.heading, r.gun_heading, r.radar_heading), 3), int(r.alive)]
            for r in snapshot.robots
        ]
        bullets = [[b.owner, *_rounded((b.x, b.y, b.power)), round(b.heading, 2)] for b in snapshot.bullets]
        return [robots, bullets, self._waves.get(snapshot.time, [])]

    def save(self, path: Path, result: BattleResult) -> None:
        names = [row.name for row in result.results]
        battle = {"field": self._field, "names": names, "thinker": self._thinker, "rounds": self._rounds}
        write_page(Path(path), "replay.html", result=result, battle=battle)


def _rounded(values: tuple[float, ...], digits: int = 1) -> list[float]:
    return [round(float(value), digits) for value in values]
