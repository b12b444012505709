"""Record duels, then fit the forecasters and the choice of modes to them."""

import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from qbot.arena import Venue
from qbot.brains.champion.brain import SHIPPED_MODEL, Champion
from qbot.brains.learner import Mode
from qbot.engines.cores import own_core
from qbot.errors import EngineError, InputError, QbotError
from qbot.learning.models import load_model, save_model
from qbot.library.panels import load_panel
from qbot.perception.forecast.network import SHIPPED, Weights, save_weights, shipped
from qbot.training.champion import forecasts
from qbot.training.champion.choices import fit_choices
from qbot.training.champion.recording import TARGETS, Recording, WaveRecorder

HELD_BACK = 8
app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)
Folder = Annotated[Path, typer.Argument(help="The folder of recordings.")]
Output = Annotated[Path | None, typer.Option(help="The folder to write to. Default: the package's own files.")]


@app.command()
def record(
    folder: Folder,
    panel: Annotated[str, typer.Option(help="The opponents, as for `qbot rumble`.")] = "samples",
    robots: Annotated[list[Path] | None, typer.Option(help="A folder of jars.")] = None,
    sample: Annotated[int | None, typer.Option(help="Draw this many robots evenly across the panel.")] = None,
    rounds: int = 12,
    seed: int = 0,
    mode: Annotated[str, typer.Option(help="The champion's setting.")] = "learned",
    epsilon: Annotated[float, typer.Option(help="How often it chooses a mode at random.")] = 0.5,
    engine: str = "robocode",
) -> None:
    """Fight each opponent once, and keep the waves and the choices."""
    opponents = load_panel(panel).sample(sample) if sample else load_panel(panel)
    settings = {"mode": mode, "epsilon": str(epsilon), "alpha": "0"}
    folder.mkdir(parents=True, exist_ok=True)
    with own_core(), Venue(engine, robots=tuple(robots or ())).open() as arena:
        for number, entry in enumerate(opponents.entries):
            brain = Champion.create(settings, load_model(SHIPPED_MODEL), Mode.TRAIN)
            recorder = WaveRecorder(brain.crew)
            try:
                result = arena.fight(brain, entry.name, rounds=rounds, seed=seed + number, spectators=[recorder])
            except (EngineError, InputError) as error:
                print(f"{entry.name!r} is left out. {error}", file=sys.stderr)
                continue
            recorder.save(folder / f"{mode}-{seed}-{number}.npz", brain.episodes)
            print(f"{result.results[0].share:5.1f}% against {entry.name!r}", flush=True)


@app.command()
def forecasters(folder: Folder, steps: int = 4000, passes: int = 2, seed: int = 0, output: Output = None) -> None:
    """Fit aim.npz and dodge.npz, starting from the shipped feature scales. One opponent in eight is held back."""
    rng = np.random.default_rng(seed)
    for side in TARGETS:
        duels = [duel for duel in _read(folder, side) if len(duel.lines)]
        opponents = sorted({duel.opponent for duel in duels})
        if len(opponents) < 2:
            raise InputError(f"{folder} has fewer than two opponents against which both robots fired. Record more.")
        held = [duel for duel in duels if duel.opponent in opponents[::HELD_BACK]]
        known = [duel for duel in duels if duel not in held]
        weights = shipped(side)
        for _ in range(passes):
            weights = forecasts.refit_scales(known, weights, steps // 8, rng)
        weights = forecasts.refit_network(forecasts.examples(known, weights, rng), weights.scales, steps, rng)
        exam = forecasts.examples(held, weights, rng)
        mixture, whole = forecasts.gain(Weights.blank(rng), exam), forecasts.gain(weights, exam)
        print(f"{side}: on {len(held)} duels held back of {len(duels)}, the mixture gains {mixture:.3f} nats a wave")
        print(f"{side}: with the network, {whole:.3f}", flush=True)
        save_weights(weights, (output or SHIPPED) / f"{side}.npz")


@app.command()
def modes(folder: Folder, output: Output = None) -> None:
    """Fit modes.npz, the value of each mode in each state."""
    duels = [duel.choices for duel in _read(folder, "aim")]
    save_model(fit_choices(duels).model(), (output or SHIPPED_MODEL.parent) / SHIPPED_MODEL.name)
    print(f"Fitted to {sum(map(len, duels)):,} choices.")


def _read(folder: Path, side: str) -> list[Recording]:
    if not (paths := sorted(folder.glob("*.npz"))):
        raise InputError(f"There are no recordings in {folder}. Make some with `record`.")
    return [Recording(path, side) for path in paths]


if __name__ == "__main__":
    try:
        app()
    except (QbotError, OSError) as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.exit_status if isinstance(failure, QbotError) else InputError.exit_status)
