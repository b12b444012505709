"""Holds the simulator to real Robocode over whole rounds of probe brains, and explains each divergence.

    python benchmarks/parity.py --turns 1000000 --robocode 1.9.4.7

Exits with 1 if a round diverges for any reason but the last bit of a trigonometric function.
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from transcripts import TOLERANCE, Mismatch, largest_gap, probe_rounds, replay, save

import qbot
from qbot import events
from qbot.engines.cores import own_core

ROBOTS = [2, 3, 2, 2, 2, 10, 2, 2, 4, 2, 2, 2, 6, 2, 2]
"""In one battle after another."""


@dataclass
class Tally:
    turns: int = 0
    largest_gap: float = 0.0
    counts: Counter = field(default_factory=Counter)
    trigonometry: list = field(default_factory=list)
    unexplained: list = field(default_factory=list)


def compare(robocode, turns, seed, rounds=6, keep=None):
    """Plays battles with the seeds from `seed` up, until at least `turns` turns have matched."""
    simulator, tally = qbot.Simulator(robocode.version), Tally()
    while tally.turns < turns and len(tally.unexplained) < 10:
        for expected in probe_rounds(robocode, seed, ROBOTS[seed % len(ROBOTS)], rounds):
            try:
                tally.largest_gap = max(tally.largest_gap, largest_gap(expected, replay(simulator, expected)))
            except Mismatch as mismatch:
                name = f"seed {seed}, round {expected.round}, {mismatch}"
                remains = with_javas_trigonometry(expected, keep)
                (tally.unexplained if remains else tally.trigonometry).append(f"{name} {remains}")
            else:
                tally.turns += expected.results[0].turns
                tally.counts.update(happenings(expected))
        seed += 1
    return tally


def with_javas_trigonometry(transcript, keep=None):
    """What still differs when the JVM does the trigonometry; empty if nothing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(keep or folder, f"{transcript.version}-{transcript.spec.seed}-{transcript.round}.json.xz")
        save([transcript], path)
        command = [sys.executable, Path(__file__).with_name("java_trigonometry.py"), path]
        done = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True)
    return done.stderr.strip() or f"exit status {done.returncode}" if done.returncode else ""


def happenings(transcript):
    """Counts a round's events by kind, and the awkward situations that the probes are after."""
    spec, kind = transcript.spec, "duel" if len(transcript.results) == 2 else "melee"
    counts = Counter({f"{kind} rounds": 1, f"{kind} turns": transcript.results[0].turns})
    counts["rounds with no survivor"] += sum(score.firsts for score in transcript.results[0].scores) > 1
    counts["kills by ram"] += sum(score.ram_bonus > 0 for score in transcript.results[0].scores)
    counts.update(type(event).__name__ for result in transcript.results for event in result.events)
    for before, after in zip(transcript.seen, transcript.seen[1:], strict=False):
        for then, now in zip(before, after, strict=True):
            if now is None:
                continue
            kinds = [type(event) for event in now.events]
            counts.update(kind.__name__ for kind in kinds)
            counts["turns disabled"] += now.energy == 0
            counts["revivals"] += then.energy == 0 < now.energy
            counts["turns zapped"] += len(kinds) == len(now.scans) and now.energy < then.energy
            counts["point-blank hits"] += events.BulletFired in kinds and events.BulletHit in kinds
            if events.HitWall in kinds:
                counts["corner hits"] += max(min(now.x, spec.width - now.x), min(now.y, spec.height - now.y)) < 19
    return +counts


def record(robocode, path, battles=12):
    """Saves a few short rounds that between them show everything that `happenings` counts."""
    rounds = [
        (transcript, set(happenings(transcript)), len(transcript.results) * len(transcript.pictures))
        for seed in range(battles)
        for transcript in probe_rounds(robocode, seed, min(3, ROBOTS[seed]), 6)
    ]
    wanted, chosen = set().union(*(shown for _, shown, _ in rounds)) - {"revivals"}, []
    while wanted:
        transcript, shown, _ = max(rounds, key=lambda round: len(round[1] & wanted) / round[2] ** 2)
        chosen.append(transcript)
        wanted -= shown
    save(chosen, path, digits=8)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=secrets.randbits(30), help="the first battle's; by default new")
    parser.add_argument("--robocode", help="a version or a folder")
    parser.add_argument("--keep", type=Path, help="a folder in which to save the rounds that diverge")
    parser.add_argument("--record", type=Path, help="only make this recording, for tests that have no Java")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    with own_core(), qbot.Robocode(options.robocode) as robocode:
        if options.record:
            return record(robocode, options.record)
        tally = compare(robocode, options.turns, options.seed, keep=options.keep)
    print(f"Robocode {robocode.version}, from seed {options.seed}: {tally.turns:,} turns of whole rounds match.")
    print(f"The largest difference in any number is {tally.largest_gap:.1e}; the limit is {TOLERANCE:g}.")
    for name, count in sorted(tally.counts.items()):
        print(f"{count:12,}  {name}")
    print(
        f"{len(tally.trigonometry)} rounds diverged, but match with Java's trigonometry:",
        *tally.trigonometry,
        sep="\n  ",
    )
    print(f"{len(tally.unexplained)} rounds diverged for another reason:", *tally.unexplained, sep="\n  ")
    return bool(tally.unexplained)


if __name__ == "__main__":
    sys.exit(main())
