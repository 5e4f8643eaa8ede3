"""Times the labelling screen in Chromium, and how long the app and the commands take to start."""

import subprocess
from pathlib import Path
from time import perf_counter

import typer
from playwright.sync_api import Browser, sync_playwright

from benchmarks.common import report, scratch_home
from labeller.project.project import Project
from tests.support.app import LABELLER, App, Screen, launch_chromium

# Each time runs from the key event's own timestamp, which is set before any script hears of it.
PROBE = """() => {
  window.keys = [];
  const shown = () => document.querySelector("img[data-sample]");
  let sample = shown().dataset.sample, last;
  window.onProbeKey = ({ timeStamp }) => {
    keys.push(last = { sample, at: timeStamp, training: !!document.querySelector(".lb-working") });
  };
  const since = (key) => performance.now() - key.at;
  const look = () => {
    const image = shown(), key = last;
    if (!image || image.dataset.sample === sample || !image.complete) return;
    sample = image.dataset.sample;
    key.placed = since(key);
    requestAnimationFrame(() => setTimeout(() => (key.painted = since(key))));
  };
  new MutationObserver(look).observe(shown().parentNode, { childList: true });
  const send = fetch;
  window.fetch = async (url, options) => {
    const reply = await send(url, options);
    for (const action of reply.ok && options?.body ? JSON.parse(options.body).actions : []) {
      const key = keys.find((key) => key.sample == action.sample);
      key.saved = since(key);
    }
    return reply;
  };
}"""
# Listeners run in the order that they were added, so the probe's must be there before the app's.
EARLY = 'addEventListener("keydown", (event) => window.onProbeKey?.(event), true)'


def time_keys(browser: Browser, project: Project, count: int, rate: float) -> None:
    truth = project.source.read(project.data_dir).pool.classes
    with App(project.name) as app, browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(EARLY)
        page.goto(app.link)
        screen = Screen(page)
        for _ in range(project.settings.round_size):
            screen.press(truth[screen.sample])
        page.locator(".lb-working").wait_for(timeout=60_000)
        page.evaluate(PROBE)
        began = perf_counter()
        for number in range(1, count + 1):
            screen.press(truth[screen.sample])
            page.wait_for_timeout(max(0, 1000 * (began + number / rate - perf_counter())))
        screen.wait_saved()
        keys = page.evaluate("keys")
    print(f"{len(keys)} keys; the worker was busy for {sum(key['training'] for key in keys)}")
    report("Key to the next image, decoded and in place", [key["placed"] for key in keys], "ms")
    report("Key to the end of the next paint", [key["painted"] for key in keys], "ms")
    report("Key to the server's word that it is on disk", [key["saved"] for key in keys], "ms")


def time_opening(browser: Browser, project: Project) -> float:
    with browser.new_context() as context:  # with an empty cache
        page, began = context.new_page(), perf_counter()
        with App(project.name) as app:
            page.goto(app.link, wait_until="commit")
            page.wait_for_function("document.querySelector('img[data-sample]')")
            return perf_counter() - began


def time_command(*arguments: str) -> float:
    began = perf_counter()
    subprocess.run([*LABELLER, *arguments], check=True, capture_output=True)
    return perf_counter() - began


def main(mnist: Path, keys: int = 200, rate: float = 5, starts: int = 5) -> None:
    with scratch_home(), sync_playwright() as playwright:
        project = Project.create("bench", "mnist", data_dir=mnist)
        browser = launch_chromium(playwright)
        time_keys(browser, project, keys, rate)
        report("Rounds meanwhile", [each.seconds for each in project.rounds()], "s")
        times = range(starts)
        report("labeller open to first image", [time_opening(browser, project) for _ in times], "s")
        for command in (["--help"], ["status", "bench"]):
            report(f"labeller {command[0]}", [time_command(*command) for _ in times], "s")


if __name__ == "__main__":
    typer.run(main)
