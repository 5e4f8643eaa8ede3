"""Labels, undo, redo and merges, held against lists and dicts."""

from collections import Counter
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from labeller.project.project import Project
from labeller.store.labels import Answer, Reversal
from tests.support.data import sql

NAMES = dict(enumerate("abcd", 1))
numbers = count()


class History(RuleBasedStateMachine):
    def __init__(self, data_dir):
        super().__init__()
        self.project = Project.create(f"p{next(numbers)}", "mnist", "abcd", data_dir=data_dir)
        self.done, self.undone, self.sent, self.merged, self.log = [], [], [], {}, []

    def teardown(self):
        self.project.delete()

    def send(self, kind, *fields):
        action = (Reversal if kind in ("undo", "redo") else Answer)(
            str(next(numbers)), kind, *fields
        )
        self.project.apply(action)
        self.sent.append(action)
        return action

    @rule(
        kind=st.sampled_from(["label", "label", "skip", "unsure"]),
        sample=st.integers(0, 4),
        class_id=st.sampled_from(sorted(NAMES)),
    )
    def answer(self, kind, sample, class_id):
        self.done.append(self.send(kind, sample, class_id))
        self.undone.clear()

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.undone.append(self.done.pop())
        self.send("undo", self.undone[-1].key)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.done.append(self.undone.pop())
        self.send("redo", self.done[-1].key)

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def send_again(self, data):
        self.project.apply(data.draw(st.sampled_from(self.sent)))

    @precondition(lambda self: len(self.merged) < len(NAMES) - 1)
    @rule(data=st.data())
    def merge(self, data):
        class_id, into, *_ = data.draw(st.permutations(sorted(NAMES.keys() - self.merged.keys())))
        self.project.classes.merge(class_id, into)
        self.merged[class_id] = into

    @precondition(lambda self: self.merged)
    @rule(data=st.data())
    def unmerge(self, data):
        class_id = data.draw(st.sampled_from(sorted(self.merged)))
        self.project.classes.unmerge(class_id)
        del self.merged[class_id]

    @rule()
    def reopen(self):
        self.project.close()
        self.project = Project.open(self.project.name)

    def name_of(self, class_id):
        return self.name_of(self.merged[class_id]) if class_id in self.merged else NAMES[class_id]

    @invariant()
    def agrees(self):
        skips_first = sorted(self.done, key=lambda answer: answer.kind != "skip")
        standing = {answer.sample: answer for answer in skips_first}
        labels = {s: self.name_of(a.class_id) for s, a in standing.items() if a.kind == "label"}
        kinds, desk = (
            Counter(answer.kind for answer in standing.values()),
            self.project.desk(200, 99),
        )

        assert self.project.labels() == labels
        assert +Counter({each.name: each.labels for each in desk.classes}) == Counter(
            labels.values()
        )
        assert (desk.status.skipped, desk.status.unsure) == (kinds["skip"], kinds["unsure"])
        assert [answer.key for answer, _ in desk.undoable] == [a.key for a in self.done[::-1]]
        assert [answer.key for answer, _ in desk.redoable] == [a.key for a in self.undone[::-1]]
        closed = {sample for sample, answer in standing.items() if answer.kind != "skip"}
        assert sorted(q.sample for q in desk.upcoming) == sorted(set(range(200)) - closed)

    @invariant()
    def events_are_only_added(self):
        log = sql(self.project, "select * from label_events order by id")
        assert log[: len(self.log)] == self.log
        self.log = log


def test_the_store_agrees_with_a_plain_model(coded):
    options = settings(max_examples=25, stateful_step_count=30)
    run_state_machine_as_test(lambda: History(coded), settings=options)
