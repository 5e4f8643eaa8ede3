"""Home, Classes, Curves, Settings and Experiments."""

import re

import pandas as pd
from playwright.sync_api import expect

from labeller import Experiment, simulate
from labeller.project.project import Project
from tests.support.app import Screen, wait_until
from tests.support.data import label_truly

AWKWARD = "*a* <b>b</b> :smile: [c](http://d.test) ![](http://e.test/f) $1$"


def settle(page):
    """While Streamlit redraws, old elements stand beside new ones."""
    page.locator("[data-test-script-state=notRunning]").wait_for()
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def click(page, name):
    settle(page)
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def fill(page, name, value, role="textbox"):
    settle(page)
    page.get_by_role(role, name=name, exact=True).fill(str(value))
    page.keyboard.press("Tab")


def test_a_new_project_with_its_settings_then_changed_then_deleted(app, page, coded):
    page.goto(app.link)
    page.get_by_role("radio", name="MNIST", exact=True).click()
    fill(page, "Name", AWKWARD)
    page.get_by_text("More options").click()
    fill(page, "Data folder", coded / "nowhere")
    click(page, "Start labelling")
    expect(page.get_by_role("alert")).to_contain_text("train-images-idx3-ubyte.gz")

    fill(page, "Data folder", coded)
    page.get_by_role("radio", name="confidence").click()
    fill(page, "Temperature", 2, "spinbutton")
    click(page, "Start labelling")
    screen = Screen(page)
    screen.press("1")
    project = Project.open(AWKWARD)
    assert (project.settings.strategy, project.settings.temperature) == ("confidence", 2)

    screen.go_to("Home")
    expect(page.get_by_role("heading", level=3)).to_have_text(f"{AWKWARD}MNIST")
    expect(page.get_by_text("1 of 200 labelled")).to_be_visible()
    screen.go_to("Settings")
    expect(page.get_by_text("Delete this project")).to_be_visible()
    fill(page, "Labels a round", 7, "spinbutton")
    click(page, "Save")
    wait_until(lambda: project.settings.round_size == 7)

    page.get_by_text("Delete this project").click()
    click(page, "Delete")
    expect(page.get_by_text("nothing was deleted")).to_be_visible()
    fill(page, "Type the project's name to confirm", AWKWARD)
    click(page, "Delete")
    wait_until(lambda: not Project.exists(AWKWARD))


def test_the_classes_screen(visit, page):
    project, screen = visit("classes", ["fox", "vixen", "deer"])
    first, second = (question.sample for question in project.next_questions(2))
    project.label(first, "fox")
    project.label(second, "vixen")
    page.reload()

    fill(page, "Name", "Deer")
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text('class "deer" already')
    for name, value in {"Name": AWKWARD, "Key": "f", "Note": "Bushy tail"}.items():
        fill(page, name, value)
    fill(page, "Place", 3, "spinbutton")
    click(page, "Save")
    expect(page.get_by_role("heading", level=2)).to_contain_text(AWKWARD)
    settle(page)
    page.get_by_test_id("stCheckbox").click()
    wait_until(lambda: project.classes.active()[2].examples == [first])

    settle(page)
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="vixen").click()
    click(page, "Merge")
    expect(page.get_by_role("heading", level=2)).to_have_text("vixen2 labels")
    click(page, "Undo merge")
    expect(page.get_by_role("heading", level=2)).to_have_text(f"{AWKWARD}1 label")

    settle(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 30, "y": 88})
    expect(page.get_by_role("heading", level=2)).to_have_text("deer0 labels")
    click(page, "Retire")
    expect(page.get_by_role("button", name="Restore")).to_be_visible()

    screen.go_to("Label")
    expect(screen.part("classes").get_by_role("button")).to_have_text(["vixen1", f"{AWKWARD}f"])
    third = screen.press("f")
    screen.press("?")
    expect(screen.part("guide")).to_contain_text("Bushy tail")
    screen.wait_saved()
    assert project.labels() == {first: AWKWARD, second: "vixen", third: AWKWARD}


def test_curves_appear_by_themselves_and_can_be_set_beside_random_order(visit, page):
    project, _ = visit("curves", "0123456789", round_size=10)
    expect(page.get_by_text("No round yet")).to_be_visible()
    label_truly(project, 10)
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible(timeout=90_000)
    expect(page.get_by_text(f"{1 - project.status().error:.1%}")).to_be_visible()
    click(page, "Compare with random order")
    click(page, "Stop")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    [experiment] = Experiment.all()
    assert (experiment.plan.strategies, experiment.plan.learner) == (("random",), "lenet")
    experiment.delete()


def test_an_experiment_is_watched_stopped_resumed_compared_and_downloaded(
    app, page, coded, tmp_path
):
    small = {"learner": "lenet", "budget": 20, "seeds": 1, "strategies": "confidence"}
    simulate("mnist", data_dir=coded, out=tmp_path / "elsewhere", **small)
    page.goto(app.link.replace("/?", "/experiments?"))
    expect(page.get_by_text("confidence ended at")).to_be_visible()

    fill(page, "Labels in all", 80, "spinbutton")
    fill(page, "Seeds", 1, "spinbutton")
    click(page, "Start")
    wait_until(lambda: len(Experiment.all()) == 2)
    experiment = Experiment.all()[0]
    expect(page.get_by_text(re.compile("seed 0, [468]0 labels"))).to_be_visible(timeout=90_000)
    click(page, "Stop")
    expect(page.get_by_text("Stopped at")).to_be_visible()
    assert 0 < experiment.fraction_done < 1
    click(page, "Resume")
    expect(page.get_by_text("random ended at")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("Its files are in")).to_be_visible()

    page.get_by_role("combobox", name="Show one experiment").click()
    page.get_by_role("option", name="MNIST with lenet").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("random ended at")).to_be_hidden()
    downloads = {}
    for name in ("CSV", "Picture"):
        with page.expect_download() as download:
            click(page, name)
        downloads[name] = download.value.path()
    assert pd.read_csv(downloads["CSV"])["experiment"].tolist() == [1] * 8 + [2]
    assert downloads["Picture"].read_bytes().startswith(b"\x89PNG")
