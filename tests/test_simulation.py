import json

import numpy as np
import pandas as pd
import pytest

from labeller import Experiment, LabellerError, simulate
from labeller.images.sources import SOURCES
from tests.support.data import coded_images, decode, real_data, write_coded, write_idx

SMALL = {"learner": "lenet", "start": 8, "step": 4, "budget": 16, "seeds": 1, "device": "cpu"}


def run(folder, **options):
    return simulate("mnist", data_dir=folder, **{**SMALL, "strategies": "margin", **options})


def results(experiment):
    return experiment.curves.drop(columns="seconds").to_dict(), experiment.chosen.to_dict()


def test_five_rounds_repeat_nothing_and_every_label_matches_its_pixels(coded, tmp_path):
    out = tmp_path / "out"
    run(coded, strategies="random,confidence", budget=22, all_labels=True, out=out)
    curves, chosen = pd.read_csv(out / "curves.csv"), pd.read_csv(out / "chosen.csv")
    pixels = SOURCES["mnist"].read(coded).pool.pixels

    assert curves["labels"].tolist() == [8, 12, 16, 20, 22] * 2
    assert curves["error"].iloc[-1] < 0.1
    for _, rows in chosen.groupby("strategy"):
        assert rows["sample"].nunique() == len(rows) == 22
        assert rows["label"].tolist() == [decode(pixels[sample]) for sample in rows["sample"]]
    for _, rows in curves.groupby("strategy"):
        assert rows["seconds"].is_monotonic_increasing
    assert (out / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert "torch" in json.loads((out / "settings.json").read_text())["versions"][0]
    [listed] = Experiment.all()
    assert (listed.folder, listed.all_labels_error, listed.fraction_done) == (out, 0, 1)


def test_strategies_share_their_start_seed_by_seed(coded):
    chosen = run(coded, strategies=["random", "margin"], seeds=2, budget=8).chosen
    starts = chosen.groupby(["seed", "strategy"])["sample"].apply(list)
    assert starts[0, "random"] == starts[0, "margin"] != starts[1, "margin"] == starts[1, "random"]


@pytest.mark.parametrize("learner", ["cnn", "lenet"])
def test_an_interrupted_run_resumes_to_the_very_same_curve(tmp_path, learner):
    coded = write_coded(tmp_path / "data", shuffled=True)  # so that any difference shows

    def interrupt(activity, fraction):
        if "16 labels" in activity:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(coded, learner=learner, progress=interrupt)
    [partial] = Experiment.all()
    assert pd.read_csv(partial.folder / "curves.csv")["labels"].tolist() == [8, 12]

    heard = set()
    resumed = run(coded, learner=learner, progress=lambda activity, fraction: heard.add(activity))
    assert heard == {"margin, seed 0, 16 labels"}
    assert results(resumed) == results(run(coded, learner=learner, out=tmp_path / "whole"))


def test_test_labels_and_unasked_labels_change_no_choice(coded, tmp_path):
    first = run(coded, learner="cnn", strategies="auto", start=40, budget=44)
    data = SOURCES["mnist"].read(coded)
    classes = (data.pool.classes + 1) % 4
    asked = first.chosen["sample"]
    classes[asked] = data.pool.classes[asked]
    pool, test = data.pool.pixels[..., 0], data.test.pixels[..., 0]
    lies = write_idx(tmp_path / "lies", (pool, classes), (test, data.test.classes[::-1]))
    second = run(lies, learner="cnn", strategies="auto", start=40, budget=44)
    assert second.chosen.equals(first.chosen)


def test_shuffled_labels_give_no_saving(tmp_path):
    folder = write_coded(tmp_path / "data", shuffled=True)
    random, margin = run(folder, strategies="random,margin").savings()
    assert "no better than guessing" in random.sentence
    assert margin.share == 0
    assert (margin.outcome == "lost") == (margin.error > random.error)


@pytest.mark.parametrize("learner", ["cnn", "lenet"])
def test_one_label_to_start_and_a_budget_of_the_whole_pool(tmp_path, learner):
    split = (coded_images([0, 1, 0, 1]), np.array([0, 1, 0, 1]))
    experiment = run(
        write_idx(tmp_path, split, split),
        learner=learner,
        strategies="auto",
        start=1,
        step=3,
        budget=4,
    )
    assert sorted(experiment.chosen["sample"]) == [0, 1, 2, 3]


def test_a_folder_is_extended_but_never_mixed_or_overwritten(coded, tmp_path):
    out = tmp_path / "out"
    before = run(coded, budget=8, out=out).curves
    assert run(coded, budget=8, seeds=2, out=out).curves[:1].equals(before)
    with pytest.raises(LabellerError, match="holds an experiment with budget 8"):
        run(coded, seeds=2, out=out)
    with pytest.raises(LabellerError, match="other images"):
        run(write_coded(tmp_path / "other", 100), budget=8, seeds=2, out=out)
    assert Experiment(out).plan.data_dir == str(coded)

    (tmp_path / "curves.csv").write_text("mine")
    with pytest.raises(LabellerError, match="not from a simulation"):
        run(coded, out=tmp_path)
    assert (tmp_path / "curves.csv").read_text() == "mine"

    Experiment(out).delete()
    assert not Experiment.all()
    assert (out / "curves.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": "random,best"}, 'no strategy "best"'),
        ({"strategies": ","}, "at least one strategy"),
        ({"learner": "vgg"}, 'no learner "vgg"'),
        ({"budget": 201}, "pool has 200"),
        ({"budget": 4}, "less than the start"),
        ({"step": 0}, "from 1 to"),
        ({"temperature": float("nan")}, "temperature"),
        ({"device": "cuda:99"}, "no device"),
    ],
)
def test_a_bad_plan_is_refused_and_leaves_nothing(coded, options, message):
    with pytest.raises(LabellerError, match=message):
        run(coded, **options)
    assert not Experiment.all()


def test_lenet_learns_real_mnist():
    experiment = run(real_data("mnist"), start=500, budget=500)
    assert experiment.curves["error"].item() < 0.08
