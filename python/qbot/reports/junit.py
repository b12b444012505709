"""A rumble as JUnit XML: one test for the APS, and one for each pairing."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from qbot.reports import write_text
from qbot.rumble.tournament import Gate, Rumble

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(path: Path, rumble: Rumble, gate: Gate) -> None:
    standing = rumble.standing
    suite = Element("testsuite", name=f"qbot rumble: {standing.robot}", time=f"{rumble.effort.seconds:.3f}")
    overall = SubElement(suite, "testcase", classname="rumble", name="APS")
    if shortfall := gate.shortfall(standing):
        SubElement(overall, "failure", message=shortfall)
    if standing.pairings:
        low, high = standing.aps_ci95
        SubElement(overall, "system-out").text = f"APS {standing.aps:.2f}, 95% interval {low:.2f} to {high:.2f}"
    for pairing in standing.pairings:
        seconds = sum(bout.battle.outcome.seconds for bout in pairing.bouts)
        case = SubElement(suite, "testcase", classname="pairings", name=pairing.opponent, time=f"{seconds:.3f}")
        SubElement(case, "system-out").text = f"Share {pairing.share:.2f}, battles {pairing.battles}"
    for opponent, reason in standing.invalid:
        case = SubElement(suite, "testcase", classname="pairings", name=opponent)
        SubElement(case, "failure" if gate.refuses_invalid else "skipped", message=reason)
    _write(path, suite)


def write_junit_error(path: Path, error: Exception) -> None:
    """For a run that gave no result, so that CI neither finds no file nor an old one that passed."""
    suite = Element("testsuite", name="qbot rumble")
    case = SubElement(suite, "testcase", classname="rumble", name="APS")
    SubElement(case, "error", message=str(error).partition("\n")[0]).text = str(error)
    _write(path, suite)


def _write(path: Path, suite: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {attribute: str(len(list(suite.iter(tag)))) for attribute, tag in tags.items()}
    suite.attrib |= counts
    root = Element("testsuites", counts)
    root.append(suite)
    ElementTree.indent(root)
    xml = _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode"))
    write_text(path, f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n')
