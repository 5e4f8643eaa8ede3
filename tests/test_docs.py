import re
from pathlib import Path

import pytest
from typer.main import get_command

from labeller.cli import app
from labeller.images.sources import SOURCES
from labeller.learning.learners import LEARNERS
from labeller.learning.strategies import STRATEGIES

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


def test_every_command_and_option_is_documented():
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", text("commands.md"), re.MULTILINE))
    root = get_command(app)
    commands = {"labeller": root} | {f"labeller {name}": c for name, c in root.commands.items()}
    assert sections.keys() == commands.keys()
    for name, command in commands.items():
        for parameter in command.params:
            flag = [*parameter.opts, *parameter.secondary_opts][-1]
            assert not flag.startswith("--") or flag in sections[name], (name, flag)


def test_every_source_learner_and_strategy_is_documented():
    for page, names in {"sources.md": SOURCES, "learning.md": [*LEARNERS, *STRATEGIES]}.items():
        assert [name for name in names if f"`{name}`" not in text(page)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        path = PAGES[page].parent / (target or page)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_python_examples_run(capsys):
    examples = [
        code for page in PAGES for code in re.findall(r"```python\n(.*?)```", text(page), re.S)
    ]
    for code in examples:
        exec(code, {})
    assert "random ended at" in capsys.readouterr().out
