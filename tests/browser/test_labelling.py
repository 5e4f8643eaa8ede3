"""The labelling screen, by keyboard, mouse and touch."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.support.app import wait_until
from tests.support.data import decode, events, sql


def press_truly(screen, project, count):
    return [screen.press(decode(project.pool.pixels[screen.sample])) for _ in range(count)]


def test_a_round_finishes_and_does_not_change_the_image_on_screen(visit, page):
    project, screen = visit(round_size=12)
    press_truly(screen, project, 12)
    shown = screen.sample
    screen.wait_for_round(1)
    assert screen.press("3") == shown
    screen.wait_saved()
    assert events(project)[-1] == (shown, "3")

    wait_until(lambda: "torn" in screen.part("why").inner_text() or not screen.press(" "))
    opinion = project.probabilities(screen.sample)
    best = max(opinion, key=opinion.get)
    expect(screen.part("guesses").locator("span").first).to_have_text(best)
    screen.press(",")
    expect(screen.part("guesses")).to_have_text("Hidden.")
    assert screen.press("Enter") == screen.press(",") == screen.sample  # nothing unseen is accepted
    accepted = screen.press("Enter")
    screen.wait_saved()
    assert events(project)[-1] == (accepted, best)
    assert sql(project, "select how, why from label_events")[-1] == ("guess", "margin")
    expect(screen.part("labelled")).to_have_text("14")
    expect(screen.part("pace")).to_contain_text("a minute")


def test_one_click_shows_the_lowest_confidence_at_the_set_temperature(visit, page, tmp_path):
    project, screen = visit(round_size=30, temperature=7.0, strategy="random")
    for number in range(30):  # labels that are hard to learn, so that confidences differ
        screen.press(number % 4)
    screen.wait_for_round(1)
    page.get_by_role("radio", name="confidence").click()
    screen.wait_for_round(2)
    page.wait_for_load_state("networkidle")
    wait_until(lambda: screen.press(".") >= 0 and "least sure" in screen.part("why").inner_text())
    screen.wait_saved()

    logits = np.load(project.folder / "model" / "2-logits.npy").astype(float)
    query = "select id from samples where not audit and id not in (select sample_id from answers)"
    free = [sample for (sample,) in sql(project, query)]

    def lowest(temperature):
        weights = np.exp(logits / temperature)
        return sorted(free, key=lambda s: weights[s].max() / weights[s].sum())[:25]

    assert [screen.press("0") for _ in range(25)] == lowest(7) != lowest(1)


def test_undo_and_redo_go_to_any_depth_and_outlast_a_reload(visit, page):
    project, screen = visit()
    asked = [screen.press(key) for key in ["1", " ", ".", *"0123" * 10]]
    following = screen.sample
    screen.wait_saved()
    page.reload()
    assert screen.sample == following
    for sample in reversed(asked):
        expect(screen.part("undo")).to_be_enabled()
        screen.press("Control+z")
        assert screen.sample == sample
    screen.wait_saved()
    assert project.labels() == {}
    expect(screen.part("undo")).to_be_disabled()

    assert [screen.press("ArrowRight") for _ in range(4)] == asked[:4]
    assert screen.press("2") == asked[4]
    assert screen.sample == asked[5]
    expect(screen.part("redo")).to_be_disabled()
    screen.wait_saved()
    assert project.labels() == {asked[0]: "1", asked[3]: "0", asked[4]: "2"}
    assert (project.status().skipped, project.status().unsure) == (1, 1)


def test_mouse_and_touch_label_fix_zoom_and_get_help(visit, page):
    project, screen = visit()
    first = screen.sample
    screen.part("classes").get_by_title("2").click()
    second = screen.sample
    screen.part("classes").get_by_title("3").tap()
    third = screen.sample

    screen.part("strip").get_by_role("button").last.tap()
    assert screen.press(" ") == first  # leaves the label as it is
    screen.part("strip").get_by_role("button").last.click()
    assert screen.press("0") == first
    assert screen.sample == third
    screen.wait_saved()
    assert project.labels() == {first: "0", second: "3"}
    screen.part("undo").tap()
    screen.wait_saved()
    assert project.labels() == {first: "2", second: "3"}

    image = page.locator("img[data-sample]")
    width = image.bounding_box()["width"]
    page.get_by_label("Zoom in").tap()
    screen.press("+")
    screen.press("ArrowUp")
    assert round(image.bounding_box()["width"] / width) == 2
    expect(image).to_have_css("filter", "brightness(1.4)")
    screen.part("badge").click()
    expect(image).to_have_css("filter", "none")

    screen.press("?")
    expect(screen.part("help")).to_be_visible()
    assert screen.press("1") == screen.press("Escape") == screen.sample
    expect(screen.part("help")).to_be_hidden()


def test_type_ahead_among_500_classes_and_adding_one(visit, page):
    hostile = '<img src=x onerror="throw 1">'
    project, screen = visit(classes=[*(f"species {n}" for n in range(498)), "Crow", "Réd fox"])
    asked = [screen.sample]
    page.keyboard.type("red f\n")
    asked.append(screen.sample)
    page.keyboard.type("sp 123\n")  # the digits are text here, not class keys
    asked.append(screen.sample)
    page.keyboard.type("crane\n")  # no such class: nothing happens
    screen.part("search").fill(hostile)
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".lb-highlight[data-class]")).to_have_text(hostile)
    page.keyboard.press("Enter")
    asked.append(screen.press("2"))
    screen.wait_saved()
    names = ["Réd fox", "species 123", hostile, "species 1"]
    assert events(project) == list(zip(asked, names, strict=True))
    assert len(project.classes.all()) == 501


def test_keys_stop_on_other_pages_and_count_once_on_return(visit, page):
    project, screen = visit()
    first = screen.press("1")
    screen.go_to("Settings")
    expect(page.get_by_text("Delete this project")).to_be_visible()
    expect(page.locator("img[data-sample]")).to_have_count(0)
    page.keyboard.press("2")
    screen.go_to("Label")
    second = screen.press("3")
    third = screen.press(" ")
    screen.wait_saved()
    assert events(project) == [(first, "1"), (second, "3"), (third, None)]


def test_the_last_image_ends_the_job(visit, page):
    project, screen = visit()
    for question in project.next_questions(200):
        if question.sample != screen.sample:
            project.label(question.sample, "0")
    expect(screen.part("labelled")).to_have_text("199")
    last = screen.press(" ")
    assert screen.press("0") == last
    expect(screen.part("message")).to_have_text(re.compile("All done: 200 images"))
