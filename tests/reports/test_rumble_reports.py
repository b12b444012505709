import csv
from xml.etree import ElementTree

import pytest

from qbot.cli.panel_options import show
from qbot.game.spec import BattleSpec
from qbot.library.panels import Panel
from qbot.reports.junit import write_junit
from qbot.reports.markdown import write_markdown
from qbot.reports.records import write_csv
from qbot.reports.rumble import write_report
from qbot.reports.summaries import summarise_rumble
from qbot.rumble.opposition import Opposition
from qbot.rumble.scores import Invalid, Standing
from qbot.rumble.tournament import Effort, Gate, Rumble
from rumbles import battle, pairing

HTML = "</title></script><img src=x onerror=window.hit=1>"
FORMULA = "=SUM(1;+2)"
MARKUP = "[bold]a|b[/x](y) \x1b[2J"


def rumble_of(*pairings):
    standing = Standing(HTML, pairings, [Invalid("@spoilt", "-hung\n<b>twice</b>\x00")], [(90, 1), (10, 100)])
    opposition = Opposition(Panel("panel", ()), BattleSpec(2, 0), False, {}, {})
    return Rumble(opposition, Effort("robocode", "1.9.3.9", 1, 3, 0, 300, 2.0), standing)


@pytest.fixture
def rumble():
    return rumble_of(
        pairing(HTML, battle([50, 50], [0, 0]), rating=20),
        pairing(FORMULA, battle([5, 4], [50, 41]), rating=80),
        pairing(MARKUP, battle([30, 29], [1, 40]), rating=50),
    )


def column(page, index):
    return page.locator(f"#pairings tbody tr:visible td:nth-child({index})").all_text_contents()


def test_the_report_stands_alone_sorts_and_filters(rumble, page, tmp_path):
    write_report(tmp_path / "report.html", rumble, ["Too weak."])
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".figure b").all_text_contents()[:3] == ["56.00", "66.7", "50.0"]
    assert page.text_content("h1") == f"{HTML} against panel"
    assert "Too weak." in page.text_content(".failed")
    easy, hard = (page.locator(".dot", has_text=name).locator("circle").bounding_box() for name in (HTML, FORMULA))
    assert easy["x"] < hard["x"]
    assert easy["y"] < hard["y"]
    share = page.locator("#pairings th", has_text="Share")
    share.click()
    assert column(page, 2) == ["9.0", "59.0", "100.0"]
    share.click()
    assert column(page, 1)[::2] == [HTML, FORMULA]
    page.fill("#filter", "sum(")
    assert column(page, 1) == [FORMULA]
    assert (page.locator("img").count(), page.evaluate("window.hit")) == (0, None)
    assert len(requests) == 1


@pytest.mark.parametrize("count", [0, 3])
def test_a_report_with_no_ratings_or_no_valid_pairing(count, page, tmp_path):
    write_report(tmp_path / "report.html", rumble_of(*[pairing("a.B", battle([3, 1], [1, 1]))] * count))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".dot").count() == count
    assert "<b>twice</b>" in page.text_content("main")


@pytest.mark.parametrize(
    ("gate", "failures", "skipped"), [(Gate(), 0, 1), (Gate(50), 1, 0), (Gate(50, True), 0, 1), (Gate(60), 2, 0)]
)
def test_junit_fails_when_the_run_does(gate, failures, skipped, rumble, tmp_path):
    write_junit(tmp_path / "r.xml", rumble, gate)
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert [int(suite.get(count)) for count in ("tests", "failures", "skipped")] == [5, failures, skipped]
    assert len(gate.complaints(rumble.standing)) == failures
    assert suite[1].get("name") == HTML


def test_csv_holds_no_formula(rumble, tmp_path):
    write_csv(tmp_path / "r.csv", rumble)
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    assert [row["share"] for row in rows] == ["100.0", "9.0", "59.0", ""]
    assert [rows[1]["opponent"], rows[3]["opponent"], rows[3]["invalid"][:2]] == ["'=SUM(1;'+2)", "'@spoilt", "'-"]


def test_markdown_shows_names_as_text(rumble, tmp_path):
    from markdown_it import MarkdownIt

    write_markdown(tmp_path / "r.md", summarise_rumble(rumble))
    html = MarkdownIt().enable("table").render((tmp_path / "r.md").read_text())
    assert "<td>56.00</td>" in html
    assert "<td>[bold]a|b[/x](y) " in html
    assert not any(tag in html for tag in ("<img", "<b>", "<a "))


def test_the_terminal_shows_names_as_text(rumble, capsys):
    show(summarise_rumble(rumble))
    printed = capsys.readouterr().out
    assert "[bold]a|b[/x](y)" in printed
    assert "\x1b" not in printed
