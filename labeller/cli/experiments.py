"""The command for simulations."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import labeller
from labeller.cli import options
from labeller.cli.progress import progress_bar
from labeller.experiments.plan import Plan
from labeller.learning.strategies import STRATEGIES


def simulate(
    source: options.Source,
    learner: options.Learner = Plan.learner,
    strategies: Annotated[
        str, Option(help=f"With commas between. Any of: {', '.join(STRATEGIES)}.")
    ] = ",".join(Plan.strategies),
    start: Annotated[int, Option(help="Labels in the first round.")] = Plan.start,
    step: Annotated[int, Option(help="Labels added each round.")] = Plan.step,
    budget: Annotated[int, Option(help="Labels in the last round.")] = Plan.budget,
    seeds: Annotated[int, Option(help="Runs of each strategy.")] = Plan.seeds,
    temperature: options.Temperature = Plan.temperature,
    self_training: options.SelfTraining = Plan.self_training,
    device: options.Device = Plan.device,
    data_dir: options.DataDir = None,
    all_labels: Annotated[
        bool, Option("--all-labels", help="Also train on every label, and plot that error.")
    ] = False,
    out: Annotated[
        Path | None, Option(help="The folder for the results.", show_default="in LABELLER_HOME")
    ] = None,
) -> None:
    """Compare strategies, with a data set's own labels as the person.

    If it is interrupted, the same command resumes it.

    Example: labeller simulate digits --strategies random,confidence --budget 200
    """
    stopped = "Stopped. Finished rounds are kept, and the same command resumes."
    try:
        with progress_bar() as progress:
            experiment = labeller.simulate(
                source,
                learner=learner,
                strategies=strategies,
                start=start,
                step=step,
                budget=budget,
                seeds=seeds,
                temperature=temperature,
                self_training=self_training,
                device=device,
                data_dir=data_dir,
                all_labels=all_labels,
                out=out,
                progress=progress,
            )
    except KeyboardInterrupt:
        print(stopped, file=sys.stderr)
        raise Exit(130) from None
    if experiment.fraction_done < 1:
        sys.exit(stopped)
    for line in [*(saving.sentence for saving in experiment.savings()), *experiment.lines()]:
        print(line)
    print(f"The curves, the plot and the chosen samples are in {experiment.folder}")
