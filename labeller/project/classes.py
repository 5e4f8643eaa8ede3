"""A project's classes, and the rules for changing them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from labeller import names
from labeller.errors import LabellerError
from labeller.project.keys import assign_keys, clean_key
from labeller.store import classes, labels
from labeller.store.classes import ClassRow
from labeller.store.database import Database, Transaction

MOST_CLASSES = 5_000
LONGEST_NOTE = 2_000


@dataclass(frozen=True)
class Class:
    id: int
    name: str
    key: str | None
    key_is_chosen: bool
    note: str
    retired: bool
    merged_into: int | None
    labels: int  # with those of the classes merged into it
    examples: list[int]

    @property
    def active(self) -> bool:
        return not self.retired and self.merged_into is None


def heirs(rows: Sequence[ClassRow]) -> dict[int, int]:
    """For each class, the one that has its labels now: itself, unless it was merged."""
    parents = {row.id: row.merged_into for row in rows}

    def heir(class_id: int) -> int:
        while (parent := parents[class_id]) is not None:
            class_id = parent
        return class_id

    return {class_id: heir(class_id) for class_id in parents}


def meanings(rows: Sequence[ClassRow]) -> dict[int, int | None]:
    """For each class, the one that a model learns it as. None if that is retired."""
    retired = {row.id for row in rows if row.retired}
    return {given: None if heir in retired else heir for given, heir in heirs(rows).items()}


def describe(tx: Transaction) -> list[Class]:
    rows = classes.every(tx)
    heir, keys = heirs(rows), assign_keys([row for row in rows if row.active])
    totals, examples = Counter[int](), defaultdict(list)
    for (_, class_id), total in labels.tally(tx).items():
        if class_id is not None:
            totals[heir[class_id]] += total
    for class_id, sample in classes.example_samples(tx):
        examples[heir[class_id]].append(sample)
    return [
        Class(
            row.id,
            row.name,
            keys.get(row.id),
            row.key is not None and row.key == keys.get(row.id),
            row.note,
            row.retired,
            row.merged_into,
            totals[row.id],
            examples[row.id],
        )
        for row in rows
    ]


class Classes:
    """No change here touches a label: labels keep the class id that they were given."""

    def __init__(self, database: Database, source_classes: Sequence[str]) -> None:
        self._database = database
        self._origins = {names.folded(name): index for index, name in enumerate(source_classes)}

    def all(self) -> list[Class]:
        """In order, with the merged and the retired."""
        with self._database.read() as tx:
            return describe(tx)

    def active(self) -> list[Class]:
        return [each for each in self.all() if each.active]

    def named(self, name: str) -> Class:
        for each in self.all():
            if each.merged_into is None and names.folded(each.name) == names.folded(name):
                return each
        raise LabellerError(f'This project has no class "{name}".')

    def add(self, *new_names: str) -> list[int]:
        with self._database.write() as tx:
            rows = classes.every(tx)
            if len(rows) + len(new_names) > MOST_CLASSES:
                raise LabellerError(f"A project can have {MOST_CLASSES:,} classes.")
            taken, claimed = _names(rows), {row.origin for row in rows}
            added = []
            for position, new_name in enumerate(new_names, len(rows)):
                name = _free_name(new_name, taken)
                taken[names.folded(name)] = f'"{name}"'
                origin = self._origins.get(names.folded(name))
                added.append(classes.add(tx, name, position, None if origin in claimed else origin))
            return added

    def ensure(self, *wanted: str) -> None:
        """Adds those of these classes that the project has never had."""
        known = {names.folded(each.name) for each in self.all()}
        self.add(*(name for name in wanted if names.folded(name) not in known))

    def edit(
        self,
        class_id: int,
        *,
        name: str | None = None,
        key: str | None = None,
        note: str | None = None,
    ) -> None:
        """Changes what is given. An empty key gives the class its default one."""
        with self._database.write() as tx:
            _unmerged(tx, class_id)
            others = [row for row in classes.every(tx) if row.id != class_id]
            if name is not None:
                classes.change(tx, class_id, name=_free_name(name, _names(others)))
            if key is not None:
                key = clean_key(key)
                if key and (holder := _holder(others, key)):
                    raise LabellerError(f'The key "{key}" belongs to "{holder.name}".')
                classes.change(tx, class_id, key=key)
            if note is not None:
                if len(note) > LONGEST_NOTE:
                    raise LabellerError(f"A note can have {LONGEST_NOTE:,} characters.")
                classes.change(tx, class_id, note=note.strip())

    def move(self, class_id: int, place: int) -> None:
        """Puts the class at this place among the active ones, counting from 0."""
        with self._database.write() as tx:
            moved = _unmerged(tx, class_id)
            rows = [row for row in classes.every(tx) if row.id != class_id]
            after = [index for index, row in enumerate(rows) if row.active][max(place, 0) :]
            rows.insert(after[0] if after else len(rows), moved)
            for position, row in enumerate(rows):
                if row.position != position:
                    classes.change(tx, row.id, position=position)

    def merge(self, class_id: int, into: int) -> None:
        with self._database.write() as tx:
            merged, heir = _unmerged(tx, class_id), _unmerged(tx, into)
            if merged == heir or heir.retired:
                raise LabellerError(f'Choose another class in use to merge "{merged.name}" into.')
            classes.change(tx, class_id, merged_into=into)

    def unmerge(self, class_id: int) -> None:
        """Gives a merged class its labels back. If its name was reused, it gets a number."""
        with self._database.write() as tx:
            row = _row(tx, class_id)
            taken = _names([other for other in classes.every(tx) if other.id != class_id])
            stem = row.name[: names.LONGEST - 8]
            options = (f"{stem} ({number})" if number > 1 else row.name for number in count(1))
            name = next(option for option in options if names.folded(option) not in taken)
            _bring_back(tx, row, name=name, merged_into=None)

    def retire(self, class_id: int) -> None:
        """Its labels are kept, but it is no longer offered or learned."""
        with self._database.write() as tx:
            classes.change(tx, _unmerged(tx, class_id).id, retired=True)

    def restore(self, class_id: int) -> None:
        with self._database.write() as tx:
            _bring_back(tx, _unmerged(tx, class_id), retired=False)

    def latest_samples(self, class_id: int, limit: int) -> list[int]:
        with self._database.read() as tx:
            family = [given for given, heir in heirs(classes.every(tx)).items() if heir == class_id]
            return classes.latest_samples(tx, family, limit)

    def mark_example(self, sample: int, marked: bool = True) -> None:
        """Shows a labelled sample as an example of its class."""
        with self._database.write() as tx:
            classes.mark_example(tx, sample, marked)


def _row(tx: Transaction, class_id: int) -> ClassRow:
    for row in classes.every(tx):
        if row.id == class_id:
            return row
    raise LabellerError(f"This project has no class with the id {class_id}.")


def _unmerged(tx: Transaction, class_id: int) -> ClassRow:
    row = _row(tx, class_id)
    if row.merged_into is not None:
        raise LabellerError(f'"{row.name}" was merged into another class. Undo that first.')
    return row


def _names(rows: Sequence[ClassRow]) -> dict[str, str]:
    """The names that are taken, each with words for its holder."""
    return {
        names.folded(row.name): f'"{row.name}"' + " (retired)" * row.retired
        for row in rows
        if row.merged_into is None
    }


def _free_name(name: str, taken: dict[str, str]) -> str:
    name = names.clean(name, "class")
    if holder := taken.get(names.folded(name)):
        raise LabellerError(
            f"There is a class {holder} already. Choose another name, or merge the two."
        )
    return name


def _holder(rows: Sequence[ClassRow], key: str | None) -> ClassRow | None:
    return next((row for row in rows if row.active and row.key == key), None)


def _bring_back(tx: Transaction, row: ClassRow, **values: object) -> None:
    """A class that returns does not take its key from one that has it now."""
    others = [other for other in classes.every(tx) if other.id != row.id]
    classes.change(tx, row.id, key=None if _holder(others, row.key) else row.key, **values)
