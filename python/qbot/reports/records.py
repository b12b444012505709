"""Rumbles and comparisons as plain data: the `--json` objects, and the CSV export."""

import csv
import io
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

from qbot.reports import write_text
from qbot.rumble.comparison import Comparison
from qbot.rumble.opposition import Opposition
from qbot.rumble.scores import Bout, Pairing, Standing
from qbot.rumble.tournament import Effort, Rumble

_CSV_SCORES = ("score", "firsts", "bullet_damage", "skipped_turns")
_CSV_COLUMNS = (
    *("robot", "opponent", "rating", "season", "seed", "rounds", "turns", "share", "survival"),
    *_CSV_SCORES,
    *(f"opponent_{column}" for column in _CSV_SCORES),
    "invalid",
)


def rumble_json(rumble: Rumble) -> dict[str, Any]:
    standing = rumble.standing
    record = _standing(standing) | _setting(rumble.opposition, rumble.effort)
    if (challenge := rumble.opposition.panel.challenge) and standing.pairings:
        groups = standing.challenge_groups(challenge.style)
        score = fmean(groups.values())
        record["challenge"] = {"title": challenge.title, "style": challenge.style, "score": score, "groups": groups}
    if rumble.table:
        record["standings"] = [_standing(row) for row in rumble.table]
    return record


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    a, b = comparison.a, comparison.b
    return {
        "verdict": comparison.verdict,
        "difference": comparison.difference.mean,
        "difference_ci95": comparison.difference.ci95,
        "stopped_early": comparison.stopped_early,
        "a": _headline(a),
        "b": _headline(b),
        "pairings": [
            {"opponent": x.opponent, "a": x.share, "b": y.share, "difference": x.share - y.share}
            for x, y in zip(a.pairings, b.pairings, strict=True)
        ],
        "invalid": [item._asdict() for item in a.invalid],
        **_setting(comparison.opposition, comparison.effort),
    }


def write_csv(path: Path, rumble: Rumble) -> None:
    """One row for each battle of each pairing, and one for each invalid pairing."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _CSV_COLUMNS)
    writer.writeheader()
    for standing in rumble.table or [rumble.standing]:
        rows = [_bout(pairing, bout) for pairing in standing.pairings for bout in pairing.bouts]
        rows += [{"opponent": opponent, "invalid": reason} for opponent, reason in standing.invalid]
        for row in rows:
            writer.writerow({key: _inert(value) for key, value in (row | {"robot": standing.robot}).items()})
    write_text(path, text.getvalue())


def _setting(opposition: Opposition, effort: Effort) -> dict[str, Any]:
    rules = opposition.rules
    return {
        "panel": opposition.panel.name,
        "melee": opposition.is_melee,
        "rounds": rules.rounds,
        "field": [rules.width, rules.height],
        "seed": rules.seed,
        **asdict(effort),
    }


def _headline(standing: Standing) -> dict[str, Any]:
    measures = ("aps", "aps_ci95", "pwin", "survival")
    figures = {name: getattr(standing, name) if standing.pairings else None for name in measures}
    return {"robot": standing.robot, **figures}


def _standing(standing: Standing) -> dict[str, Any]:
    return _headline(standing) | {
        "estimate": standing.estimate and standing.estimate._asdict(),
        "weakest": [pairing.opponent for pairing in standing.weakest()],
        "pairings": [
            {
                "opponent": pairing.opponent,
                "share": pairing.share,
                "share_ci95": pairing.share_ci95,
                "battles": pairing.battles,
                "survival": pairing.survival,
                "rating": pairing.entry.rating,
                "expected": standing.expected(pairing),
            }
            for pairing in standing.pairings
        ],
        "invalid": [item._asdict() for item in standing.invalid],
    }


def _bout(pairing: Pairing, bout: Bout) -> dict[str, Any]:
    return {
        "opponent": pairing.opponent,
        "rating": pairing.entry.rating,
        "season": bout.season + 1,
        "seed": bout.seed,
        "rounds": bout.rounds,
        "turns": bout.battle.outcome.turns,
        "share": round(bout.share, 4),
        "survival": round(bout.survival, 4),
        **{column: getattr(bout.ours, column) for column in _CSV_SCORES},
        **{f"opponent_{column}": getattr(bout.theirs, column) for column in _CSV_SCORES},
    }


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula. Some split cells at a semicolon, too."""
    if not isinstance(value, str):
        return value
    parts = " ".join(value.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip('" ').startswith(("=", "+", "-", "@")) else part for part in parts)
