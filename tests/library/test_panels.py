import pytest
from hypothesis import given
from hypothesis import strategies as st

from qbot.errors import InputError
from qbot.library.catalog import Catalog
from qbot.library.listings import Entry
from qbot.library.panels import load_panel, parse_panel

NAMES = ["abc.Shadow 3.83c", "sample.Walls", "DM.Mijit .3"]
RATED = [Entry("abc.Shadow 3.83c", 84.76, 25), Entry("sample.Walls", 40.0, 1001)]


def entries(text, name="panel.txt"):
    return list(parse_panel(name, text if isinstance(text, bytes) else text.encode()).entries)


@pytest.mark.parametrize(
    "text",
    [
        "abc.Shadow 3.83c\nsample.Walls\nDM.Mijit .3",
        "\ufeffabc.Shadow 3.83c\r\nsample.Walls\r\n\r\nDM.Mijit .3\r\n",
        "abc.Shadow 3.83c\rsample.Walls\rDM.Mijit .3\r",
        "  abc.Shadow \xa0 3.83c \n\tsample.Walls\t\nDM.Mijit .3\nsample.Walls\n",
        "# mine\nabc.Shadow 3.83c  # strong\n// sample.Fire\nsample.Walls\n#sample.Crazy\nDM.Mijit .3",
        "abc.Shadow 3.83c*\nsample.Walls*\nDM.Mijit* .3",
        "abc.Shadow 3.83c, sample.Walls,DM.Mijit .3,",
        "abc.Shadow 3.83c; sample.Walls\nDM.Mijit .3;\n;;",
        "My test bed, 2026\n\nabc.Shadow 3.83c\nsample.Walls\nDM.Mijit .3",
        "Opponents\nabc.Shadow 3.83c\nsample.Walls\nDM.Mijit .3",
        "See robowiki.net\n<PRE>abc.Shadow 3.83c\nsample.Walls\nDM.Mijit .3</pre>\nno.More 1.0",
        "# by José\nabc.Shadow 3.83c,José Müller\nsample.Walls\nDM.Mijit .3;Åsa".encode("latin-1"),
        'Author;Name\nJosé;"abc.Shadow 3.83c"\n;sample.Walls\nÅsa;DM.Mijit .3'.encode("latin-1"),
    ],
)
def test_names_as_people_save_them(text):
    assert entries(text) == [Entry(name) for name in NAMES]


@pytest.mark.parametrize(
    "text",
    [
        "rank\tname\taps\n25\tabc.Shadow 3.83c\t84.76\n1001\tsample.Walls\t40",
        "Rankings of 2026-09-30\n\nRank,Name,APS\n25,abc.Shadow 3.83c,84.76\n,,\n1001,sample.Walls,40\n,Average,62",
        "sep=;\nAPS;Competitor;Rank\n84,76;abc.Shadow 3.83c;25\n40,0;sample.Walls;1.001",
        '#,Robot,APS (%),PWIN\n25,"abc.Shadow 3.83c",84.76%,97\n"1,001",sample.Walls*,40,12',
        "25\tabc.Shadow 3.83c\t84.76\n1001\tsample.Walls\t40",
    ],
)
def test_rankings_as_people_save_them(text):
    assert entries(text) == RATED


def test_a_participants_list():
    text = "<pre>\na.B 1,https://host.invalid/?x=1&amp;y=2\nc.D 2 ; http://host.invalid/d.jar;Åsa\ne.F 3,1234\n</pre>"
    assert entries(text) == [
        Entry("a.B 1", url="https://host.invalid/?x=1&y=2"),
        Entry("c.D 2", url="http://host.invalid/d.jar"),
        Entry("e.F 3"),
    ]


@pytest.mark.parametrize("name", ["champion", "thesis:gun=circular,tau=40", "my bots/A.jar", "MyBot 1.0", "b.py:Mine"])
def test_any_kind_of_robot_can_come_first(name):
    assert entries(f"{name}\nsample.Walls") == [Entry(name), Entry("sample.Walls")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_challenge(newline):
    lines = ["Bed", "PERCENT_SCORE", "50 rounds", "1000", "900", "", "Easy {", " a.B 1, c.D 2*", "}", "# x", "e.F 3"]
    panel = parse_panel("bed.rrc", newline.join(lines).encode())
    challenge = panel.challenge
    assert (challenge.title, challenge.rounds, challenge.width, challenge.height) == ("Bed", 50, 1000, 900)
    assert challenge.lineups == (("a.B 1", "c.D 2"), ("e.F 3",))
    assert [entry.group for entry in panel.entries] == ["Easy", "Easy", ""]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# nothing\n", "names 0 robots"),
        ("sample.Walls".encode("utf-16"), "UTF-16"),
        ("a.B\nmüller.Bot 1".encode("latin-1"), "Line 2.*UTF-8"),
        ("name,aps\na.B,1850", "Line 2.*0 to 100"),
        ("name,aps\na.B,84,76", "Line 2.*decimal point"),
        ("rank,name\n1;a.B", "Line 2.*columns"),
        ("Bed\nPERCENT_SCORE\na.B 1", "Line 3.*rounds"),
        pytest.param("a.B\n" * 30_000, "at most", id="many lines"),
        pytest.param("a" * 200_000, "characters long", id="a long line"),
    ],
)
def test_unclear_files_are_refused_with_the_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        entries(text)


PIECES = ["a.B", " ", "1", "1.5", "\n", "\t", ",", ";", '"', "*", "#", "{", "}", "name", "aps", "rank", "<pre>", "²"]


@given(st.lists(st.sampled_from([*PIECES, "PERCENT_SCORE\n35\n", "http://x"]), max_size=25))
def test_any_text_gives_names_or_a_message(pieces):
    try:
        found = entries("".join(pieces))
    except InputError:
        return
    assert all(entry.name and entry.name == entry.name.strip() for entry in found)


def test_the_shipped_panels():
    catalog = Catalog()
    assert len({catalog.find(entry.name).name for entry in load_panel("samples").entries}) == 13
    field = load_panel("field40")
    assert (len(field.entries), field.ladder[0], field.ladder[-1]) == (40, (86.62, 19), (3.05, 1201))


def test_a_sample_is_even_across_the_ratings_and_keeps_the_ladder():
    panel = parse_panel("table", "\n".join(f"r.R{n},{n}.0" for n in range(100)).encode()).sample(4)
    assert [entry.rating for entry in panel.entries] == [87, 62, 37, 12]
    assert len(panel.ladder) == 100
