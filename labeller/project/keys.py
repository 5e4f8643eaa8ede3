"""Which key gives which class."""

from collections.abc import Sequence

from labeller.errors import LabellerError
from labeller.store.classes import ClassRow

DIGITS = tuple("1234567890")


def clean_key(key: str) -> str | None:
    """One letter or digit, or None for no choice. Other keys belong to the screen's commands."""
    key = key.strip().lower()
    if key and not (len(key) == 1 and key.isalnum()):
        raise LabellerError(f'A key is one letter or digit, not "{key}".')
    return key or None


def assign_keys(classes: Sequence[ClassRow]) -> dict[int, str]:
    """Chosen keys come first, then a digit's own key, then 1 to 9 and 0 for the first ten."""
    first_ten = list(zip(classes, DIGITS, strict=False))
    wishes = [
        *((row, row.key) for row in classes if row.key),
        *((row, row.name) for row in classes if row.name in DIGITS),
        *first_ten,
        *((row, digit) for row, _ in first_ten for digit in DIGITS),
    ]
    keys: dict[int, str] = {}
    for row, key in wishes:
        if row.id not in keys and key not in keys.values():
            keys[row.id] = key
    return keys
