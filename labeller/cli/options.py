"""Options that several commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labeller.images.sources import SOURCES
from labeller.learning.learners import LEARNERS
from labeller.learning.settings import DEVICES


def choices(names: Iterable[str]) -> str:
    return f"One of: {', '.join(names)}."


Name = Annotated[str, Argument(help="The project's name.")]
Source = Annotated[str, Argument(help=choices(SOURCES))]
Learner = Annotated[str, Option(help=choices(LEARNERS))]
Device = Annotated[str, Option(help=choices([*DEVICES, "cuda:N"]))]
Temperature = Annotated[float, Option(help="T in the confidence strategy's softmax(logits / T).")]
DataDir = Annotated[
    Path | None, Option(help="A folder with the source's original files, in place of a download.")
]
Classes = Annotated[
    str, Option(help="Class names, with commas between.", show_default="the source's own")
]
Port = Annotated[
    int | None, Option(min=1, max=65535, help="The app's port.", show_default="the last one used")
]
NoBrowser = Annotated[bool, Option("--no-browser", help="Print the link, and do not open it.")]
SelfTraining = Annotated[bool, Option(help="Let the learner train on unlabelled images too.")]
