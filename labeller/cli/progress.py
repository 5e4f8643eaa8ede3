"""Progress on standard error: a bar in a terminal, and plain lines in a log."""

from collections.abc import Iterator
from contextlib import contextmanager

from labeller.learning.lesson import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    console, last = Console(stderr=True), ""
    with bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=1)

        def report(activity: str, fraction: float) -> None:
            nonlocal last
            bar.update(task, description=activity, completed=fraction)
            if activity != last and not console.is_terminal:
                console.print(activity, highlight=False)
            last = activity

        yield report
