"""Commands for projects and the app."""

import json
import shlex
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Context, Exit, Option

from labeller import __version__
from labeller.cli import options
from labeller.cli.progress import progress_bar
from labeller.errors import LabellerError
from labeller.images.sources import SOURCES
from labeller.learning.settings import Settings
from labeller.learning.strategies import STRATEGIES
from labeller.names import counted, split_list


def home(
    context: Context,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Label images with active learning. With no command, the app opens on its home page."""
    if version:
        print(f"labeller {__version__}")
        raise Exit
    context.default_map = {"open": {"port": port, "no_browser": no_browser}}
    if context.invoked_subcommand is None:
        open_app(port=port, no_browser=no_browser)


def new(
    name: options.Name,
    source: options.Source,
    classes: options.Classes = "",
    learner: options.Learner = Settings.learner,
    strategy: Annotated[str, Option(help=options.choices(STRATEGIES))] = Settings.strategy,
    temperature: options.Temperature = Settings.temperature,
    round_size: Annotated[int, Option(help="Labels between rounds.")] = Settings.round_size,
    device: options.Device = Settings.device,
    data_dir: options.DataDir = None,
    self_training: options.SelfTraining = Settings.self_training,
) -> None:
    """Make a project.

    Example: labeller new first digits --strategy confidence
    """
    from labeller.project.project import Project

    settings = Settings(learner, strategy, temperature, round_size, device, self_training)
    if device not in ("auto", "cpu"):
        from labeller.learning.devices import pick_device

        pick_device(device)
    project = Project.create(name, source, split_list(classes), settings, data_dir)
    print(f'Made "{project.name}", with {counted(project.status().images, "image")}.')
    print(f"Start labelling with: labeller open {shlex.quote(project.name)}")


def open_app(
    name: Annotated[str | None, Argument(help="A project, or a source to start one on.")] = None,
    classes: Annotated[str, Option(help="Classes that it should have, with commas between.")] = "",
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
) -> None:
    """Open a project's labelling screen in the browser.

    Example: labeller open first
    """
    from labeller.project.project import Project
    from labeller.ui.server import serve

    if name is None:
        if classes:
            raise LabellerError("--classes needs a project: labeller open NAME --classes a,b,c")
    elif name.lower() in SOURCES and not Project.exists(name):
        name = Project.create(name, name, split_list(classes)).name
    else:
        project = Project.open(name)
        project.classes.ensure(*split_list(classes))
        name = project.name
    serve(name, port, browser=not no_browser)


def train(name: options.Name) -> None:
    """Run one round, without the app.

    Example: labeller train first
    """
    from labeller.project.project import Project

    project = Project.open(name)
    with progress_bar() as progress:
        done = project.train(progress)
    if done is None:
        print("There is nothing to learn yet. Label images of at least two classes first.")
    else:
        error = "" if done.error is None else f" Test error: {done.error:.2%}."
        took = f"{done.seconds:.1f} s on {done.device}"
        print(f"Round {done.number} learned from {done.labels:,} labels in {took}.{error}")


def status(
    name: options.Name,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show a project's progress and settings.

    Example: labeller status first --json
    """
    from labeller.project.project import Project

    project = Project.open(name)
    facts = {"name": project.name, "source": project.source.name, **asdict(project.status())}
    facts |= facts.pop("settings") | {"folder": str(project.folder)}
    classes = {each.name: each.labels for each in project.classes.all() if not each.merged_into}
    if as_json:
        print(json.dumps({**facts, "classes": classes}, indent=2))
        return
    facts["error"] = "not known" if facts["error"] is None else f"{facts['error']:.2%}"
    facts["classes"] = ", ".join(f"{label} ({count:,})" for label, count in classes.items())
    for key, value in facts.items():
        print(f"{key.replace('_', ' '):<14} {f'{value:,}' if type(value) is int else value}")
