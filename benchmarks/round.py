"""Times a project's rounds on MNIST, from reading the labels to saving the new queue."""

from pathlib import Path

import typer

from benchmarks.common import report, scratch_home
from labeller.learning.settings import Settings
from labeller.project.project import Project


def main(mnist: Path, rounds: int = 8, device: str = "cpu") -> None:
    with scratch_home():
        project = Project.create("bench", "mnist", settings=Settings(device=device), data_dir=mnist)
        truth = project.source.read(mnist).pool.classes
        project.open_queue()
        for _ in range(rounds):
            for question in project.next_questions(project.settings.round_size):
                project.label(question.sample, str(truth[question.sample]))
            if done := project.train():
                print(f"{done.labels} labels: {done.seconds:.1f} s, {done.error:.2%} error")
        report("A round", [done.seconds for done in project.rounds()], "s")


if __name__ == "__main__":
    typer.run(main)
