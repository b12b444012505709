import math

import pytest
from hypothesis import given
from hypothesis.strategies import floats, sampled_from

from qbot.game import physics
from qbot.game.geometry import absolute_angle, direction, project, relative_angle, rough_direction

velocities, limits = floats(-8, 8), floats(0, 8)
distances = floats(-1000, 1000) | sampled_from([math.inf, -math.inf])
angles = floats(-15, 15) | floats(-1e6, 1e6) | sampled_from([k * math.pi for k in range(-5, 6)])
offsets = floats(-5000, 5000)


@pytest.mark.parametrize(
    ("power", "speed", "damage", "heat"),
    [(0.05, 19.7, 0.2, 1.01), (0.1, 19.7, 0.4, 1.02), (1, 17, 4, 1.2), (3, 11, 16, 1.6)],
)
def test_bullets(power, speed, damage, heat):
    power = float(power)
    assert physics.bullet_speed(power) == pytest.approx(speed)
    assert (physics.bullet_damage(power), physics.gun_heat(power)) == pytest.approx((damage, heat))


def test_turning_braking_and_walls():
    assert [math.degrees(physics.turn_rate(v)) for v in (0.0, -8.0)] == pytest.approx([10, 4])
    assert [physics.braking_distance(v) for v in (8.0, -5.0, 2.0)] == [12, 4, 0]
    assert [physics.wall_damage(v) for v in (-8.0, 1.0)] == [3, 0]


def test_reversing_spends_the_rest_of_the_turn_on_speeding_up():
    assert [physics.next_velocity(v, 100.0, 8.0) for v in (-3.0, -2.0, -1.0, 0.0)] == [-1, 0, 0.5, 1]


@given(velocities, distances, limits)
def test_velocity_keeps_to_the_rules(velocity, distance, limit):
    after = physics.next_velocity(velocity, distance, limit)
    assert abs(after - velocity) <= 2 + 1e-12
    assert abs(after) <= min(abs(velocity) + 1, max(limit, abs(velocity))) + 1e-12
    if distance:
        assert physics.next_velocity(-velocity, -distance, limit) == -after


@given(floats(-500, 500), floats(1, 8))
def test_a_drive_from_rest_ends_at_its_distance_without_overshooting(distance, limit):
    velocity, left = 0.0, distance
    for _ in range(510):
        velocity = physics.next_velocity(velocity, left, limit)
        left -= velocity
        assert left * distance >= -1e-9
    assert (left, velocity) == pytest.approx((0, 0), abs=1e-9)


@given(velocities)
def test_the_braking_distance_is_what_braking_takes(velocity):
    rolled, speed = 0.0, abs(velocity)
    while speed:
        speed = physics.next_velocity(speed, 0.0, 8.0)
        rolled += speed
    assert physics.braking_distance(velocity) == rolled


@given(angles)
def test_angles_are_normalised_to_the_bit(angle):
    rest = math.fmod(angle, math.tau)
    assert absolute_angle(angle) == (rest if rest >= 0 else rest + math.tau)
    assert -math.pi <= relative_angle(angle) < math.pi
    assert relative_angle(angle) in (rest, rest - math.tau, rest + math.tau)


@given(offsets, offsets)
def test_directions_lead_back_to_their_point(dx, dy):
    heading = direction(0.0, 0.0, dx, dy)
    assert project(0.0, 0.0, heading, math.hypot(dx, dy)) == pytest.approx((dx, dy), abs=1e-9)


def test_the_rough_direction_keeps_its_promise():
    headings = [step * math.tau / 20_000 - math.pi for step in range(1, 20_000)]
    assert max(abs(rough_direction(*project(0.0, 0.0, heading, 300.0)) - heading) for heading in headings) < 2e-5
    assert rough_direction(0.0, 0.0) == 0
