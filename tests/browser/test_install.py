"""The wheel, installed by pip from a git address and used far from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.app import App, Screen

ROOT = Path(__file__).parents[2]


def test_requirements_pin_what_is_tested_and_meet_what_is_declared():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if line and not line.startswith("#"))
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for text in declared["dependencies"] + declared["optional-dependencies"]["test"]:
        needed = Requirement(text)
        assert pins[needed.name] in needed.specifier
        assert pins[needed.name] == version(needed.name).partition("+")[0]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The folder that pip fills. Dependencies come from the environment of the tests."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    shutil.copytree(
        ROOT, source, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache")
    )
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "test", "--no-gpg-sign"]):
        subprocess.run([*git, *step], check=True)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-index", "--target", target, f"git+{source.as_uri()}"], check=True)
    shutil.rmtree(source)
    return target


def test_the_installed_wheel_works_from_any_folder(installed, tmp_path, monkeypatch, page):
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"labeller", "bin"}
    monkeypatch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
    where = "import labeller.paths as paths; print(paths.app_folder())"
    found = subprocess.check_output([sys.executable, "-c", where], cwd=tmp_path, text=True)
    assert Path(found.strip()) == installed / "labeller" / "_app"
    assert (Path(found.strip()) / ".streamlit" / "config.toml").is_file()

    command = [installed / "bin" / "labeller", "--no-browser", "--port"]
    with App(command=command, cwd=tmp_path) as app:
        page.goto(app.link)
        page.get_by_role("button", name="Start labelling").click()  # one click, and no download
        screen = Screen(page)
        for number in range(20):
            screen.press(number % 2)
        screen.wait_for_round(1)
        assert Path(app.workers()[0].cwd()) == installed
