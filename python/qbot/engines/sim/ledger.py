"""What a turn costs and earns: energy, deaths and points, and the events that tell of them."""

from qbot.engines.frames import DEATH, ROBOT_DEATH
from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.java_random import shuffle, skip_shuffle
from qbot.engines.sim.state import ROBOT_EXPLOSION_TURNS, Arena, Event, Field, Robot

LOSS_THAT_IS_ACTIVITY = 10.0
SURVIVAL_POINTS = 50.0


@hot
def post(arena: Arena, to: int, kind: int) -> Event:
    """Adds an event for the robot at `to`. The caller fills in what its kind needs."""
    event: Event = arena.events[arena.field.event_count]
    arena.field.event_count += 1
    event.to, event.kind = to, kind
    return event


@hot
def set_energy(robot: Robot, energy: float) -> None:
    if energy < 0.01:
        robot.energy = robot.distance_remaining = robot.turn_remaining = 0.0
    else:
        robot.energy = energy


@cold
def spend(field: Field, robot: Robot, amount: float) -> None:
    """Takes energy in a way that counts as fighting, and so puts off the inactivity zap."""
    left = robot.energy - amount
    _count_as_activity(field, robot.energy - left)
    set_energy(robot, left)


@hot
def _count_as_activity(field: Field, loss: float) -> None:
    field.lost_energy += loss
    while field.lost_energy >= LOSS_THAT_IS_ACTIVITY:
        field.lost_energy -= LOSS_THAT_IS_ACTIVITY
        field.inactive_turns = 0


@cold
def kill(arena: Arena, place: int) -> None:
    field, robot = arena.field, arena.robots[place]
    _count_as_activity(field, LOSS_THAT_IS_ACTIVITY)
    robot.alive, robot.died_at = False, field.time
    field.alive_count -= 1
    field.death_count += 1
    post(arena, place, DEATH)
    arena.bullets[field.bullet_count].fuse = ROBOT_EXPLOSION_TURNS
    field.bullet_count += 1
    field.quiet_until = 0


@cold
def mourn(arena: Arena) -> None:
    """Ranks this turn's dead, and tells and pays the living."""
    field, robots = arena.field, arena.robots
    deaths = 0
    for index in range(field.event_count):
        if arena.events[index].kind == DEATH:
            arena.picks[deaths] = arena.events[index].to
            deaths += 1
    shuffle(field, arena.order, deaths)
    for turn in range(deaths):
        dead = arena.picks[arena.order[turn]]
        robots[dead].rank = field.alive_count + 1
        skip_shuffle(field, len(robots))
        for place in range(len(robots)):
            if robots[place].alive:
                post(arena, place, ROBOT_DEATH).other = dead
                robots[place].survival += SURVIVAL_POINTS
