import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller import LabellerError
from labeller.project.keys import assign_keys
from labeller.store.classes import ClassRow


def keys_of(names, chosen=()):
    rows = [
        ClassRow(i, n, i, dict(chosen).get(i), "", False, None, None) for i, n in enumerate(names)
    ]
    keys = assign_keys(rows)
    return [keys.get(row.id) for row in rows]


def summary(project):
    return [(each.name, each.key, each.labels) for each in project.classes.active()]


def test_default_keys():
    assert keys_of("abcdefghijk") == [*"1234567890", None]
    assert keys_of("0123456789") == list("0123456789")
    assert keys_of(["fox", "1", "deer"]) == ["2", "1", "3"]
    assert keys_of(["fox", "deer"], {0: "f"}) == ["f", "2"]


@given(st.lists(st.text("0123456789ab", min_size=1, max_size=2), unique=True, max_size=15))
def test_keys_are_distinct_and_a_digit_has_its_own(names):
    keys = keys_of(names)
    given_out = [key for key in keys if key]
    assert len(set(given_out)) == len(given_out) == min(len(names), 10)
    assert all(
        key == name for name, key in zip(names, keys, strict=True) if name in set("0123456789")
    )


def test_counts_keys_and_labels_follow_a_merge_and_its_undo(project):
    for each, name in zip(project.classes.all(), ("fox", "vixen", "deer", "empty"), strict=True):
        project.classes.edit(each.id, name=name)
    for sample, name in enumerate(["fox", "vixen", "vixen", "deer"]):
        project.label(sample, name)
    fox, vixen = (project.classes.named(name).id for name in ("fox", "vixen"))

    project.classes.merge(vixen, fox)
    project.label(4, "fox")
    assert summary(project) == [("fox", "1", 4), ("deer", "2", 1), ("empty", "3", 0)]
    assert list(project.labels().values()) == ["fox", "fox", "fox", "deer", "fox"]

    project.classes.unmerge(vixen)
    assert summary(project)[:3] == [("fox", "1", 2), ("vixen", "2", 2), ("deer", "3", 1)]
    assert list(project.labels().values()) == ["fox", "vixen", "vixen", "deer", "fox"]


@pytest.mark.parametrize("twin", ["Café", "café", " CAFÉ ", "Cafe\u0301"])
def test_no_twin_classes(project, twin):
    [cafe] = project.classes.add("Café")
    for _ in ("in use", "retired"):
        with pytest.raises(LabellerError, match="already"):
            project.classes.add(twin)
        with pytest.raises(LabellerError, match="already"):
            project.classes.edit(1, name=twin)
        project.classes.retire(cafe)


def test_a_class_that_returns_takes_no_name_or_key_from_another(project):
    project.classes.edit(2, name="fox", key="F")
    project.classes.merge(2, 1)
    project.classes.edit(1, name="fox", key="f")
    project.classes.unmerge(2)
    assert summary(project)[:2] == [("fox", "f", 0), ("fox (2)", "1", 0)]


@pytest.mark.parametrize(
    "change", [{"key": "f"}, {"key": "?"}, {"name": " "}, {"name": "a\0"}, {"note": "x" * 2001}]
)
def test_a_refused_edit_changes_nothing(project, change):
    project.classes.edit(1, key="f")
    before = project.classes.all()
    with pytest.raises(LabellerError):
        project.classes.edit(2, **{"name": "new", **change})
    assert project.classes.all() == before


def test_moving_counts_only_classes_in_use(project):
    project.classes.retire(1)
    project.classes.move(2, 1)
    assert [name for name, *_ in summary(project)] == ["2", "1", "3"]
    project.classes.move(3, 99)
    assert [name for name, *_ in summary(project)] == ["1", "3", "2"]


def test_an_example_follows_a_merge_and_lapses_when_relabelled(project):
    project.label(5, "1")
    project.classes.mark_example(5)
    project.classes.merge(2, 1)
    assert project.classes.named("0").examples == [5]
    project.label(5, "3")
    assert not any(each.examples for each in project.classes.all())
