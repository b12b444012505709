"""The settings of the `thesis` brain: `thesis:gun=circular,tau=40`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from qbot.brains.thesis.steering import INTERVAL
from qbot.learning import settings as learning
from qbot.learning.settings import Settings, check_keys, read_choice, read_number

ANY = "any"
PAYMENTS = ("end", "early")
STRATEGY_KEYS = ("radar", "gun", "movement", "guns", "movements")
KEYS = ("model", "preset", *STRATEGY_KEYS, "interval", "caution", "pay", *learning.KEYS)

PRESETS: dict[str, dict[str, str]] = {
    "thesis": {},  # the defaults of `Options` are the thesis's
    "fast": {
        "values": "shared",
        "replay": "8",
        "alpha": "0.2..0.01",
        "discount": "0.9",  # without it, a choice that only puts off the end looks as good as any other
        "explore": "boltzmann",
        "tau": "20..2",
        "epsilon": "1..0.05",  # for explore=epsilon
        "caution": "1",
        "pay": "early",
    },
}
_FAST_NETWORK = {"alpha": "0.1..0.005"}


@dataclass(frozen=True)
class Options:
    """The defaults are the design of the thesis as written."""

    radar: str = "lock"
    gun: str = ANY
    """A gun that is fixed by hand, or "any" to leave the choice to the learner."""
    movement: str = ANY
    guns: str = "head-on+circular+guess-factor+disabled"
    """What the learner chooses from."""
    movements: str = "random+ram+wave-surfing+disabled"
    interval: int = INTERVAL
    caution: float = 0.0
    """A round's reward is our score, less the best opponent's times this."""
    pay: str = "end"
    """Whether all of the reward comes at the "end" of the round, or the points for damage come "early"."""
    learner: Settings = Settings()  # noqa: RUF009 (immutable)

    @classmethod
    def preset(cls, name: str, values: str | None = None) -> Self:
        """`values` is the value function that will be used, if not the preset's own."""
        name = read_choice("preset", name, PRESETS)
        for_network = name == "fast" and (values or "").strip().lower() == "network"
        return cls().changed(PRESETS[name] | (_FAST_NETWORK if for_network else {}))

    def changed(self, text: Mapping[str, str]) -> Self:
        check_keys(text, KEYS)
        return replace(
            self,
            radar=text.get("radar", self.radar).strip(),
            gun=text.get("gun", self.gun).strip(),
            movement=text.get("movement", self.movement).strip(),
            guns=text.get("guns", self.guns).strip(),
            movements=text.get("movements", self.movements).strip(),
            interval=read_number("interval", text.get("interval", str(self.interval)), 1, 100_000, int),
            caution=read_number("caution", text.get("caution", str(self.caution)), 0, 100),
            pay=read_choice("pay", text.get("pay", self.pay), PAYMENTS),
            learner=self.learner.changed({key: text[key] for key in learning.KEYS if key in text}),
        )

    def text(self) -> dict[str, str]:
        """What `changed` reads back to the same options."""
        own = {key: str(value) for key, value in vars(self).items() if key != "learner"}
        return own | self.learner.text()

    def shape(self) -> dict[str, object]:
        """What decides the meaning of the weights. A model fits only options of the same shape."""
        learner = self.learner
        return {
            "values": learner.values,
            "hidden": learner.hidden if learner.values == "network" else None,
            "update": "td0" if learner.update == "td0" else "q or sarsa",
            "guns": self.guns,
            "movements": self.movements,
        }
