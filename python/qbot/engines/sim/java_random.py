"""The numbers of `java.util.Random` and the orders of `Collections.shuffle`, as Java specifies them.

Robocode shuffles some list for every bullet and robot on every turn, and the order hardly ever matters.
A linear congruential generator can jump ahead, so such a shuffle is passed over by counting its draws.
The count is certain unless a draw is so large that `nextInt` may reject it, which is ruled out in advance,
for a block of draws at a time.
"""

from typing import Any

import numpy as np

from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.hints import keep_apart, keep_scalar
from qbot.engines.sim.state import Field

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, 2**48 - 1
_BLOCK = 512
_LONGEST_LIST = 2**13
_RISKY_STATE = (2**31 - _LONGEST_LIST) << 17


def _jumps() -> tuple[Any, Any]:
    factors, terms = [1], [0]
    for _ in range(_BLOCK):
        factors.append(factors[-1] * _MULTIPLIER & _MASK)
        terms.append((terms[-1] * _MULTIPLIER + _INCREMENT) & _MASK)
    return np.array(factors, np.int64), np.array(terms, np.int64)


_FACTORS, _TERMS = _jumps()


@cold
def set_seed(field: Field, seed: int) -> None:
    _start_block(field, (int(seed) ^ _MULTIPLIER) & _MASK)


@cold
def next_double(field: Field) -> float:
    high = _next_state(field) >> 22
    return ((high << 27) + (_next_state(field) >> 21)) / 2.0**53


@hot
def shuffle(field: Field, order: Any, count: int) -> None:
    """Puts 0 to `count` - 1 into `order`, shuffled."""
    keep_scalar()
    for index in range(count):
        order[index] = index
    for bound in range(count, 1, -1):
        chosen = _next_int(field, bound)
        order[chosen], order[bound - 1] = order[bound - 1], order[chosen]


@hot
def skip_shuffle(field: Field, count: int) -> None:
    """Uses up the draws of a shuffle of `count` things, at least one."""
    if not skip_draws(field, count - 1):
        _draw_shuffle(field, count)


@hot
def skip_draws(field: Field, draws: int) -> bool:
    """Uses up that many draws of shuffles. Returns False, and uses none, if one might have been rejected."""
    if field.drawn + draws > field.calm:
        _start_block(field, _jump(field.seed, field.drawn))
        if draws > field.calm:
            return False
    field.drawn += draws
    return True


@cold
def _draw_shuffle(field: Field, count: int) -> None:
    keep_apart()
    for bound in range(count, 1, -1):
        _next_int(field, bound)


@hot
def _next_int(field: Field, bound: int) -> int:
    while True:
        bits = _next_state(field) >> 17
        # Unsigned and narrow, because that is the processor's quickest division.
        value = int(np.int64(np.uint32(bits) % np.uint32(bound)))
        if bits - value + bound <= 2**31:
            return value if bound & (bound - 1) else bits * bound >> 31


@hot
def _next_state(field: Field) -> int:
    if field.drawn == _BLOCK:
        _start_block(field, _jump(field.seed, _BLOCK))
    field.drawn += 1
    return _jump(field.seed, field.drawn)


@cold
def _start_block(field: Field, state: int) -> None:
    keep_apart()
    calm = _BLOCK
    for draws in range(_BLOCK):
        calm = min(calm, draws if _jump(state, draws + 1) >= _RISKY_STATE else _BLOCK)
    field.seed, field.drawn, field.calm = state, 0, calm


@hot
def _jump(state: int, draws: int) -> int:
    at = np.uint64(draws)
    return ((int(_FACTORS[at]) * int(state) & _MASK) + int(_TERMS[at])) & _MASK
