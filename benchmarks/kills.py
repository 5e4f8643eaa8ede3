"""Kills the server and the worker at random while Chromium labels, then checks every answer."""

import json
from pathlib import Path

import typer
from playwright.sync_api import sync_playwright

from benchmarks.common import scratch_home
from labeller.project.project import Project
from tests.support.app import App, launch_chromium
from tests.support.kills import label_through_kills


def main(source: str, data_dir: Path, kills: int = 200, longest_life: float = 3) -> None:
    """A worker is killed up to LONGEST_LIFE seconds after the last kill, or as it saves a round."""
    with scratch_home(), sync_playwright() as playwright:
        project = Project.create("bench", source, data_dir=data_dir)
        with App("bench") as app:
            page = launch_chromium(playwright).new_page()
            result = label_through_kills(app, page, project, kills, longest_life)
    print(json.dumps(result, indent=2))
    raise typer.Exit(0 if result["in_order"] and result["integrity"] == "ok" else 1)


if __name__ == "__main__":
    typer.run(main)
