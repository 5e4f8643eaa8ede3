"""No answer is lost, doubled or put on the wrong image, whatever fails."""

from playwright.sync_api import expect

from labeller.learning.settings import Settings
from labeller.project.project import Project
from tests.support.app import App, Screen, wait_until
from tests.support.data import events, sql, write_coded
from tests.support.kills import label_through_kills

SLOW_SERVER = """() => {
  const quick = fetch;
  const second = () => new Promise((go) => setTimeout(go, 1000));
  window.fetch = (...given) => second().then(() => quick(...given));
}"""
LOSE_ONE_REPLY = """() => {
  const sound = fetch;
  window.fetch = async (url, options) => {
    const reply = await sound(url, options);
    if (!options?.body?.includes("label")) return reply;
    window.fetch = sound;
    throw new TypeError("lost");
  };
}"""


def test_quick_keys_on_a_slow_server_and_a_held_key(visit, page):
    project, screen = visit()
    screen.wait_saved()
    page.wait_for_load_state("networkidle")
    page.evaluate(SLOW_SERVER)
    first = screen.press("1")
    page.wait_for_timeout(50)
    second = screen.press("2")
    third = screen.sample
    for _ in range(10):
        page.keyboard.down("3")
    page.keyboard.up("3")
    expect(screen.part("saved")).to_have_text("Saving…")
    screen.wait_saved()
    assert events(project) == [(first, "1"), (second, "2"), (third, "3")]
    assert len({first, second, third}) == 3


def test_a_lost_reply_doubles_nothing(visit, page):
    project, screen = visit()
    screen.wait_saved()
    page.evaluate(LOSE_ONE_REPLY)
    sample = screen.press("1")
    expect(screen.part("saved")).to_have_text("1 answer not saved")
    screen.wait_saved()
    assert events(project) == [(sample, "1")]


def test_a_failing_write_is_shown_stops_the_work_and_drops_nothing(visit, page):
    project, screen = visit()
    screen.wait_saved()
    fault = "select raise(fail, 'disk is full')"
    sql(project, f"create trigger fault before insert on label_events begin {fault}; end")
    given = [(screen.press(key), key) for key in "12"]
    expect(screen.part("alert")).to_contain_text("disk is full")
    expect(screen.part("saved")).to_have_text("2 answers not saved")
    expect(screen.part("message")).to_contain_text("paused")
    assert screen.press("3") == screen.sample

    page.reload()
    expect(screen.part("saved")).to_have_text("2 answers not saved")
    sql(project, "drop trigger fault")
    screen.wait_saved()
    given.append((screen.press("0"), "0"))
    screen.wait_saved()
    assert events(project) == given


def test_answers_outlast_a_killed_server_and_a_closed_tab(project, page):
    with App("coded") as app:
        page.goto(app.link)
        screen = Screen(page)
        given = [(screen.press(key), key) for key in "0123" * 5]
        screen.wait_saved()
        app.kill()
        assert events(project) == given

        expect(screen.part("alert")).to_contain_text("not answering")
        page.wait_for_timeout(3500)  # Streamlit notices too, and must not get in the way
        expect(page.get_by_text("Connection error")).to_be_hidden()
        given += [(screen.press(key), key) for key in "321"]
        expect(screen.part("saved")).to_have_text("3 answers not saved")
        screen = Screen(page.context.new_page())
        page.close()
        app.start()
        screen.page.goto(f"{app.url}/label")  # no token: the browser remembers
        assert screen.sample not in dict(given)
        screen.wait_saved()
        assert events(project) == given
        wait_until(lambda: project.status().rounds)


def test_random_kills(page, tmp_path):
    data_dir = write_coded(tmp_path / "data", 3000)
    project = Project.create("p", "mnist", settings=Settings(learner="lenet"), data_dir=data_dir)
    with App("p") as app:
        result = label_through_kills(app, page, project, kills=6, longest_life=1)
    assert result["given"] > 20
    assert (result["lost"], result["doubled"], result["misplaced"]) == (0, 0, 0)
    assert result["in_order"]
    assert result["integrity"] == "ok"
