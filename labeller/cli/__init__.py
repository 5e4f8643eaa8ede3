"""The `labeller` command. Commands import what they need as they run, so that help is instant."""

import gc
import sys

import typer

from labeller.cli import experiments, projects
from labeller.errors import LabellerError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(projects.home)
app.command()(projects.new)
app.command("open")(projects.open_app)
app.command()(projects.train)
app.command()(projects.status)
app.command()(experiments.simulate)


def main() -> None:
    gc.set_threshold(50_000)  # short commands spend much time collecting, in imports and at exit
    try:
        app(prog_name="labeller")
    except (LabellerError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()
