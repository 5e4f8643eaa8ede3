"""Kills the server and the worker at random while a real browser labels."""

import contextlib
import itertools
import random
from collections import Counter

import psutil

from tests.support.app import Screen, wait_until
from tests.support.data import events, sql

# The class follows from the sample, so that a label on the wrong image cannot pass.
TYPIST = """() => {
  window.given = [];
  const shown = () => document.querySelector("img[data-sample]")?.dataset.sample;
  window.typist = setInterval(() => {
    const sample = shown();
    if (sample === undefined) return;
    const key = String(sample % 10);
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    if (shown() !== sample) given.push([Number(sample), key]);
  }, 60);
}"""


def label_through_kills(app, page, project, kills, longest_life, seed=0):
    """Half of the kills hit the server. Returns what was given against what was stored."""
    rng, pause = random.Random(seed), lambda seconds: page.wait_for_timeout(1000 * seconds)
    victims = rng.sample(["server", "worker"] * (kills // 2), kills)
    page.goto(app.link)
    page.evaluate(TYPIST)

    def stored():
        return sql(project, "select count(*) from label_events")[0][0]

    def model_files():
        return set(project.folder.glob("model/*"))

    worker_kills = itertools.count()
    for victim in victims:
        before = stored()
        wait_until(lambda before=before: stored() > before, pause=pause)
        if victim == "server":
            pause(rng.uniform(0, 0.5))
            app.kill()
            app.start()
        else:
            if next(worker_kills) % 10 == 0:  # as it saves a round, the likeliest time for harm
                old = model_files()
                wait_until(lambda old=old: model_files() - old, 300, lambda _: pause(0.005))
            else:
                pause(rng.uniform(0, longest_life))
            with contextlib.suppress(psutil.NoSuchProcess):
                wait_until(app.workers, pause=pause)[0].kill()

    given = [tuple(pair) for pair in page.evaluate("clearInterval(typist), given")]
    Screen(page).wait_saved()
    found = events(project)
    return {
        "kills": len(victims),
        "given": len(given),
        "lost": len(set(given) - set(found)),
        "doubled": sum(count - 1 for count in Counter(sample for sample, _ in found).values()),
        "misplaced": len(set(found) - set(given)),
        "in_order": found == given,
        "rounds": project.status().rounds,
        "integrity": sql(project, "pragma integrity_check")[0][0],
    }
