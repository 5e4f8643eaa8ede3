import shutil
from uuid import uuid4

import numpy as np
import pytest

from labeller import LabellerError
from labeller.learning.settings import Settings
from labeller.learning.weights import read_weights
from labeller.project.project import Project
from labeller.store.labels import Answer, Reversal
from tests.support.data import decode, label_truly, sql, write_coded


def answer(project, kind, sample, class_id=None):
    action = Answer(uuid4().hex, kind, sample, class_id)
    project.apply(action)
    return action


def audit_of(project):
    return [s for (s,) in sql(project, "select id from samples where audit order by position")]


def samples_of(project, class_index):
    audit, pixels = audit_of(project), project.pool.pixels
    return [s for s, image in enumerate(pixels) if decode(image) == class_index and s not in audit]


def test_closing_and_reopening_loses_nothing(project):
    label_truly(project, 12)
    project.train()
    project.configure(temperature=1.5)
    answer(project, "skip", project.next_questions()[0].sample)
    before = (project.desk(50, 50), project.rounds(), project.labels())
    project.close()
    again = Project.open("CODED")
    assert (again.desk(50, 50), again.rounds(), again.labels()) == before
    assert (again.status().labelled, again.status().rounds) == (12, 1)


@pytest.mark.parametrize("learner", ["cnn", "lenet"])
def test_probabilities_keep_their_names_as_classes_arrive(coded, learner):
    project = Project.create("p", "mnist", list("ABC"), Settings(learner=learner), coded)
    pools = {name: samples_of(project, index) for index, name in enumerate("DCBA")}

    def teach(names):
        for name in names:
            for sample in pools[name][:6]:
                project.label(sample, name)
        return project.train()

    def guesses(names):
        opinions = [project.probabilities(pools[name][-1]) for name in names]
        assert all(sum(opinion.values()) == pytest.approx(1) for opinion in opinions)
        return "".join(max(opinion, key=opinion.get) for opinion in opinions)

    assert teach("") is None
    assert teach("A") is None
    assert project.probabilities(0) == {}
    assert teach("C").number == 1
    assert guesses("AC") == "AC"
    project.classes.move(*project.classes.add("D"), 0)
    assert guesses("AC") == "AC"
    assert teach("BD").labels == 24
    assert guesses("ABCD") == "ABCD"

    project.classes.merge(project.classes.named("B").id, project.classes.named("D").id)
    assert guesses("ABCD") == "ADCD"
    assert project.train().error is None  # no test image is called A to D
    assert guesses("ABCD") == "ADCD"


def test_test_error_follows_renames_and_merges(project):
    label_truly(project, 40)
    zero, one = (project.classes.named(name).id for name in "01")
    project.classes.edit(zero, name="small")
    project.classes.merge(one, zero)
    assert project.train().error == 0


def test_the_audit_is_never_chosen_or_learned_and_is_asked_last_and_blind(project):
    audit = audit_of(project)
    assert len(audit) == 20
    label_truly(project, 12)
    project.label(audit[0], "0")
    assert project.train().labels == 12
    questions = project.next_questions(500)
    assert [question.sample for question in questions[-19:]] == audit[1:]
    assert {(q.why, len(q.guesses)) for q in questions[-19:]} == {("audit", 0)}
    assert {(q.why, len(q.guesses)) for q in questions[:-19]} == {("margin", 3)}


def test_the_queue_lasts_as_long_as_unlabelled_images_do(project, monkeypatch):
    monkeypatch.setattr("labeller.project.training.SHORTEST_QUEUE", 5)
    label_truly(project, 10)
    project.train()
    skipped, unsure = (question.sample for question in project.next_questions(2))
    answer(project, "skip", skipped)
    answer(project, "unsure", unsure)
    asked = []
    while questions := project.next_questions(7):
        asked += questions
        label_truly(project, 7)
    assert list(dict.fromkeys(q.why for q in asked)) == ["margin", "random", "audit", "skipped"]
    assert (len(asked), asked[-1].sample) == (189, skipped)
    assert set(range(200)) - set(project.labels()) == {unsure}
    assert project.train().labels == 179


def test_auto_opens_with_one_of_each_kind_before_any_label(project):
    project.open_queue()
    assert project.next_questions()[0].why == "random"
    project.configure(strategy="auto")
    project.open_queue()
    questions = project.next_questions(4)
    assert {question.why for question in questions} == {"coverage"}
    assert {decode(project.pool.pixels[question.sample]) for question in questions} == {0, 1, 2, 3}
    project.configure(strategy="random")
    assert project.next_questions()[0].why == "random"


def test_the_next_round_carries_on_from_the_saved_model_or_else_afresh(project):
    project.configure(learner="cnn")
    label_truly(project, 12)

    def age_after_round():
        number = Project.open("coded").train().number
        return read_weights(project.folder / "model" / f"{number}-weights.safetensors")["age"]

    first = age_after_round()
    assert age_after_round() == 2 * first
    (project.folder / "model" / "2-weights.safetensors").write_text("damaged")
    assert age_after_round() == first


def test_when_a_round_is_due(project):
    for sample in samples_of(project, 0)[:10]:
        project.label(sample, "0")
    assert not project.is_due()
    project.label(samples_of(project, 1)[0], "1")
    assert project.is_due()
    project.train()
    label_truly(project, 9)
    project.configure(round_size=11)
    project.classes.add("spare")
    assert not project.is_due()
    project.configure(strategy="confidence")
    assert project.is_due()
    project.configure(strategy="margin", round_size=10)
    assert not project.is_due()
    project.classes.retire(project.classes.named("3").id)
    project.classes.retire(project.classes.named("spare").id)
    project.label(samples_of(project, 1)[-1], "1")
    assert project.is_due()


def test_a_batch_with_a_bad_action_saves_none_of_it(project):
    for bad in (
        Answer("b", "label", 200, 1),
        Answer("b", "label", 1, 99),
        Reversal("b", "undo", "?"),
    ):
        with pytest.raises(LabellerError):
            project.apply(Answer("a", "label", 0, 1), bad)
    assert project.labels() == {}


def test_caches_are_rebuilt_but_only_from_the_same_images(tmp_path):
    project = Project.create("p", "mnist", data_dir=write_coded(tmp_path / "data"))
    pixels = np.array(project.pool.pixels)
    (project.folder / "pool" / "pixels.npy").write_bytes(b"\x93NUMPY")
    assert np.array_equal(Project.open("p").pool.pixels, pixels)

    shutil.rmtree(project.folder / "pool")
    write_coded(tmp_path / "data", 204)
    with pytest.raises(LabellerError, match="not those that"):
        _ = Project.open("p").pool


@pytest.mark.parametrize("name", ["../../up", "C:\\con", "狐 & <b>#1%?</b>", ".", "x" * 100])
def test_any_name_stays_text_and_inside_the_home(coded, home, name):
    project = Project.create(name, "mnist", data_dir=coded)
    assert project.folder.parent == home / "projects"
    assert [each.name for each in Project.all()[0]] == [Project.open(name).name] == [name]
    with pytest.raises(LabellerError, match="already"):
        Project.create(f" {name.upper()} ", "mnist", data_dir=coded)


def test_a_home_with_odd_characters_works(coded, tmp_path, monkeypatch):
    monkeypatch.setenv("LABELLER_HOME", str(tmp_path / "50% of é? #1"))
    Project.create("p", "mnist", data_dir=coded).label(0, "1")
    assert Project.open("p").labels() == {0: "1"}


def test_a_failed_creation_leaves_nothing(coded, home):
    with pytest.raises(LabellerError, match='class "fox" already'):
        Project.create("p", "mnist", ["fox", "Fox"], data_dir=coded)
    assert not list((home / "projects").iterdir())
