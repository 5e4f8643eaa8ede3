from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from labeller.learning.settings import Settings
from labeller.project.project import Project
from tests.support.app import App, Screen, launch_chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, or if anything is wanted from another address."""
    faults = []

    def check_address(request):
        address = urlsplit(request.url)
        if address.scheme not in ("blob", "data", "file") and address.hostname != "127.0.0.1":
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True) as context:
        context.on("request", check_address)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda m: "Content Security Policy" in m.text and faults.append(m.text)
        )
        yield context.new_page()
    assert not faults


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One app for a module's tests, and its home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LABELLER_HOME", str(home := tmp_path_factory.mktemp("home")))
        with App() as app:
            yield app, home


@pytest.fixture
def app(shared, home, monkeypatch):
    monkeypatch.setenv("LABELLER_HOME", str(shared[1]))
    yield shared[0]
    for worker in shared[0].workers():
        worker.kill()


@pytest.fixture
def visit(app, page, coded):
    """Makes a project on the coded images and opens a page of it."""

    def make(path="label", classes="0123", name=None, **settings):
        settings = Settings(
            **{"learner": "lenet", "strategy": "margin", "round_size": 999} | settings
        )
        project = Project.create(name or uuid4().hex[:8], "mnist", classes, settings, coded)
        query = urlencode({"project": project.name})
        page.goto(f"{app.url}/{path}?{query}&{urlsplit(app.link).query}")
        return project, Screen(page)

    return make
