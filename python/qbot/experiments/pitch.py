"""A model of the RoboCup soccer server, for one player against one. It is not that server.

It has the server's movement, kicks and noise, but no stamina, collisions or limits on sight. Points are
complex numbers in metres from the centre spot, and the first player attacks towards the positive reals.
"""

import cmath
import math
from dataclasses import dataclass
from enum import IntEnum
from random import Random

HALF_LENGTH, HALF_WIDTH = 105 / 2, 68 / 2
GOAL_WIDTH = 14.02
CYCLES = 6000

PLAYER_DECAY, BALL_DECAY = 0.4, 0.94
DASH_RATE, KICK_RATE = 0.006, 0.027
FULL_POWER = 100.0
PLAYER_TOP_SPEED, BALL_TOP_SPEED = 1.05, 3.0
PLAYER_NOISE, BALL_NOISE = 0.1, 0.05
INERTIA = 5.0
BODIES = 0.3 + 0.085
"""The radii of a player and the ball."""
KICKABLE_MARGIN = 0.7

_FACING = math.radians(15)
_HELD_AT = BODIES + KICKABLE_MARGIN / 3
_KICK_OFF_DISTANCE = 10.0
_GOAL_AREA = 5.5


class Action(IntEnum):
    GET_BALL = 0
    KICK_TO_GOAL = 1
    TURN_BALL = 2


@dataclass(slots=True)
class Body:
    position: complex = 0j
    velocity: complex = 0j

    def move(self, push: complex, top_speed: float, noise: float, decay: float, random: Random) -> None:
        velocity = _at_most(self.velocity + push, top_speed)
        if velocity:
            velocity += cmath.rect(noise * abs(velocity) * random.random(), math.tau * random.random())
        self.position += velocity
        self.velocity = velocity * decay


@dataclass(slots=True)
class Player(Body):
    attack: int = 1
    """The sign of the goal that it plays towards."""
    facing: float = 0.0


class Pitch:
    ball: Body
    players: tuple[Player, Player]

    def __init__(self, random: Random) -> None:
        self.random = random
        self.goals = [0, 0]
        self._kick_off()

    def applies(self, side: int, action: int) -> bool:
        """Whether the action's preconditions hold. One whose preconditions do not wastes the cycle."""
        player = self.players[side]
        to_ball = self.ball.position - player.position
        kickable = abs(to_ball) <= BODIES + KICKABLE_MARGIN
        if action == Action.GET_BALL:
            return not kickable
        behind = (to_ball * _to_goal(player, player.position).conjugate()).real < 0
        return kickable and (action == Action.KICK_TO_GOAL or behind)

    def view(self, side: int) -> tuple[float, float, float, float]:
        """The angle and distance to the ball, then to the opponent. Angles are from the line of attack."""
        player = self.players[side]
        to_ball = (self.ball.position - player.position) * player.attack
        to_opponent = (self.players[1 - side].position - player.position) * player.attack
        return cmath.phase(to_ball), abs(to_ball), cmath.phase(to_opponent), abs(to_opponent)

    def step(self, actions: tuple[int, int]) -> None:
        """One cycle, in which both players act at once."""
        kick, dashes = 0j, [0j, 0j]
        for side, action in enumerate(actions):
            if not self.applies(side, action):
                continue
            if action == Action.GET_BALL:
                dashes[side] = self._chase(self.players[side])
            else:
                kick += self._kick(self.players[side], action)
        for player, dash in zip(self.players, dashes, strict=True):
            player.move(dash, PLAYER_TOP_SPEED, PLAYER_NOISE, PLAYER_DECAY, self.random)
        before = self.ball.position
        self.ball.move(kick, BALL_TOP_SPEED, BALL_NOISE, BALL_DECAY, self.random)
        self._referee(before)

    def _chase(self, player: Player) -> complex:
        """Turns to the ball, or dashes at it: the server allows only one of the two in a cycle."""
        to_ball = self.ball.position + self.ball.velocity - player.position - player.velocity
        error = math.remainder(cmath.phase(to_ball) - player.facing, math.tau)
        if abs(error) > _FACING:
            limit = math.pi / (1 + INERTIA * abs(player.velocity))
            player.facing += max(-limit, min(limit, error)) * (1 + PLAYER_NOISE * self.random.uniform(-1, 1))
            return 0j
        return cmath.rect(min(FULL_POWER * DASH_RATE, max(abs(to_ball) - _HELD_AT, 0.0)), player.facing)

    def _kick(self, player: Player, action: int) -> complex:
        ball = self.ball
        to_ball = ball.position - player.position
        if action == Action.KICK_TO_GOAL:
            wanted = _to_goal(player, ball.position) * BALL_TOP_SPEED
        else:
            wanted = player.velocity + _to_goal(player, player.position) * _HELD_AT - to_ball
        # A kick loses up to a quarter for a ball behind the player, and a quarter for one at full reach.
        turned = abs(math.remainder(cmath.phase(to_ball) - player.facing, math.tau)) / math.pi
        stretched = max(abs(to_ball) - BODIES, 0.0) / KICKABLE_MARGIN
        return _at_most(wanted - ball.velocity, FULL_POWER * KICK_RATE * (1 - turned / 4 - stretched / 4))

    def _referee(self, before: complex) -> None:
        """A ball that leaves the pitch is put back, at rest, for whoever gets to it first."""
        now = self.ball.position
        if abs(now.real) > HALF_LENGTH:
            line = math.copysign(HALF_LENGTH, now.real)
            crossing = before.imag + (now - before).imag * (line - before.real) / (now - before).real
            if abs(crossing) < GOAL_WIDTH / 2:
                self.goals[now.real < 0] += 1
                self._kick_off()
            else:
                corner = complex(line - math.copysign(_GOAL_AREA, line), math.copysign(9.16, crossing))
                self.ball = Body(corner)
        elif abs(now.imag) > HALF_WIDTH:
            self.ball = Body(complex(now.real, math.copysign(HALF_WIDTH, now.imag)))

    def _kick_off(self) -> None:
        self.ball = Body()
        self.players = (
            Player(complex(-_KICK_OFF_DISTANCE), attack=1, facing=0.0),
            Player(complex(_KICK_OFF_DISTANCE), attack=-1, facing=math.pi),
        )


def _to_goal(player: Player, point: complex) -> complex:
    """The unit vector from `point` to the middle of the goal that `player` attacks."""
    return cmath.rect(1.0, cmath.phase(player.attack * HALF_LENGTH - point))


def _at_most(vector: complex, length: float) -> complex:
    return vector if abs(vector) <= length else vector * (length / abs(vector))
