"""A real app in its own process, and a real browser."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time

import httpx
import psutil

LABELLER = [sys.executable, "-m", "labeller"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60, pause=time.sleep):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        pause(0.05)
    return result


def launch_chromium(playwright):
    """The system's Chromium if there is one, or else Playwright's own."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path)


class App:
    """`labeller open`, or another command that serves the app on the port that ends it."""

    def __init__(self, *arguments, command=None, cwd=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = command or [*LABELLER, "open", *arguments, "--no-browser", "--port"]
        self.cwd = cwd

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        workers = self.workers()
        self.process.terminate()
        try:
            self.process.communicate(timeout=15)
        finally:
            for process in (self.process, *workers):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()

    def start(self):
        self.process = subprocess.Popen(
            [*map(str, self.command), str(self.port)],
            cwd=self.cwd,
            stdout=subprocess.PIPE,
            text=True,
        )
        for line in self.process.stdout:
            if found := re.search(r"http://\S+", line):
                self.link = found[0]
                return self
        raise AssertionError("the app printed no link")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def workers(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children()
            return [child for child in children if "train" in child.cmdline()]
        return []

    @contextlib.contextmanager
    def client(self):
        """An HTTP client that has followed the owner's link."""
        with httpx.Client(base_url=self.url, trust_env=False, timeout=30) as client:
            client.get(self.link)
            yield client


class Screen:
    """The labelling screen in a browser's page."""

    def __init__(self, page):
        self.page = page

    def part(self, name):
        return self.page.locator(f"[data-part={name}]")

    @property
    def sample(self):
        return int(self.page.locator("img[data-sample]").get_attribute("data-sample"))

    def press(self, key):
        """Presses a key, and returns the sample that was on screen."""
        sample = self.sample
        self.page.keyboard.press(str(key))
        return sample

    def wait_saved(self):
        self.page.locator("[data-part=saved][data-state=saved]").wait_for()

    def wait_for_round(self, number):
        text = re.compile(rf"^Round {number}\b")
        self.part("round").filter(has_text=text).wait_for(timeout=120_000)

    def go_to(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
