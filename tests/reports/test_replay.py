import pytest
from playwright.sync_api import expect

import qbot
from qbot.reports.replay import Replay

HOSTILE = "</script><img src=x onerror=alert(1)>"
PICTURE = "document.getElementById('field').toDataURL()"


class Thinker(qbot.Brain):
    name = HOSTILE

    def act(self, obs):
        self.time = obs.time
        return qbot.Command(ahead=50, turn=0.2, radar=1, fire=3)

    def thoughts(self):
        gun = "early" if self.time < 50 else HOSTILE
        return qbot.Thoughts({"gun": gun}, {"early": 1.0, HOSTILE: 2.5}, [(400, 300, 100)])


@pytest.mark.parametrize("engine_name", ["robocode", "sim"])
def test_a_replay_plays_scrubs_and_shows_the_brains_mind(page, tmp_path, robocode_engine, engine_name):
    engine, opponent = (
        (robocode_engine, "sample.Walls") if engine_name == "robocode" else (qbot.Simulator(), "sim.Walls")
    )
    replay = Replay()
    replay.save(tmp_path / "replay.html", engine.fight(Thinker(), opponent, rounds=2, seed=1, spectators=[replay]))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "replay.html").as_uri())
    expect(page.locator("#time")).to_contain_text("Round 1, turn 0 of")
    expect(page.locator("h1")).to_have_text(f"{HOSTILE} vs {opponent}")
    expect(page.locator(".energy").first).to_have_text("100.0")
    expect(page.locator("#values .chosen")).to_contain_text("early")

    start = page.evaluate(PICTURE)
    page.locator("#scrub").fill("60")
    expect(page.locator("#strategies b")).to_have_text(HOSTILE)
    assert float(page.locator(".energy").first.inner_text()) != 100
    later = page.evaluate(PICTURE)
    page.uncheck("#waves")
    assert len({start, later, page.evaluate(PICTURE)}) == 3

    page.keyboard.press("ArrowRight")
    expect(page.locator("#time")).to_contain_text("turn 61 of")
    page.locator("#scrub").fill(str(int(page.locator("#scrub").get_attribute("max")) - 20))
    expect(page.locator(".robot.dead").first).to_be_visible()
    page.select_option("#speed", "8")
    page.click("#play")
    expect(page.locator("#time")).to_contain_text("Round 2")
    assert page.locator("img").count() == 0
    assert [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []


def test_too_long_a_replay_is_refused_before_the_battle():
    with pytest.raises(qbot.InputError, match="at most 500 rounds"):
        Replay(501)
