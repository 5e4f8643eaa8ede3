import json
import signal
import subprocess
import sys
from functools import partial

import pytest

from labeller import Experiment
from labeller.cli import main
from labeller.project.project import Project
from tests.support.app import LABELLER
from tests.support.data import label_truly


@pytest.fixture
def labeller(monkeypatch, capsys):
    """Runs a command, and returns what it printed or its error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["labeller", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code or capsys.readouterr().out

    return run


def test_new_train_and_status(labeller, coded):
    options = ("--strategy", "confidence", "--temperature", 2, "--round-size", 5, "--device", "cpu")
    made = labeller(
        "new", "my set", "mnist", "--classes", "0, 1,2,3", "--data-dir", coded, *options
    )
    assert "labeller open 'my set'" in made
    assert "nothing to learn yet" in labeller("train", "my set")
    label_truly(Project.open("my set"), 12)
    assert "Round 1 learned from 12 labels" in labeller("train", "my set")

    status = json.loads(labeller("status", "my set", "--json"))
    expected = {"images": 200, "labelled": 12, "unreadable": 0, "missing": 0, "rounds": 1}
    expected |= {"strategy": "confidence", "temperature": 2, "round_size": 5}
    assert status.items() >= expected.items()
    assert sum(status["classes"].values()) == 12
    assert "labelled       12" in labeller("status", "my set")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("status nothing", 'no project "nothing". Choose from: "coded"'),
        ("open nothing", 'no project "nothing"'),
        ("new p imagenet", "Choose from: digits, mnist"),
        ("new coded digits", "already"),
        ("new p digits --round-size 0", "from 1 to"),
        ("new p digits --temperature 0", "temperature"),
        ("new p digits --device cuda:99", "no device"),
        ("new p svhn --data-dir ~nowhere", "train_32x32.mat"),
    ],
)
def test_bad_input_gets_a_message(labeller, project, arguments, message):
    assert message in labeller(*arguments.split())
    assert len(Project.all()[0]) == 1


def test_ctrl_c_stops_a_simulation_and_the_same_command_finishes_it(labeller, coded):
    command = ["simulate", "mnist", "--data-dir", str(coded), "--learner", "lenet", "--seeds", "1"]
    command += [
        "--strategies",
        "random,confidence",
        "--start",
        "8",
        "--step",
        "4",
        "--budget",
        "12",
    ]
    # A shell's background job ignores Ctrl+C, and its children would inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": listen}
    with subprocess.Popen([*LABELLER, *command], **options) as process:
        next(line for line in process.stderr if "12 labels" in line)
        process.send_signal(signal.SIGINT)
        assert "the same command resumes" in process.stderr.read()
    assert process.returncode == 130
    assert 0 < Experiment.all()[0].fraction_done < 1

    printed = labeller(*command)
    assert printed.startswith("random ended at")
    assert "\nconfidence " in printed


def modules_after(code):
    script = f"import sys\ntry: {code}\nexcept SystemExit: pass\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("arguments", [["--help"], ["status", "coded"]])
def test_quick_commands_import_nothing_heavy(project, arguments):
    loaded = modules_after(f"from labeller.cli import app; app({arguments})")
    assert not loaded & {"torch", "pandas", "streamlit", "alembic", "sklearn"}


def test_showing_and_storing_a_label_needs_no_torch(project):
    label_truly(project, 10)
    project.train()
    loaded = modules_after(
        "import streamlit_app; from labeller.ui import routes; p = routes.Project.open('coded'); "
        "p.label(0, '1'); p.desk(5, 5); routes.image(p, b'', 0)"
    )
    assert "streamlit" in loaded
    assert "torch" not in loaded
