"""The one error that users are meant to read."""

from collections.abc import Collection


class LabellerError(Exception):
    """Says what happened and what to do next. Shown without a traceback."""


def require_choice(kind: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise LabellerError(f'There is no {kind} "{name}". Choose from: {", ".join(choices)}.')


def require_count(what: str, value: int, most: int) -> None:
    if not isinstance(value, int) or not 1 <= value <= most:
        raise LabellerError(f"{what} must be a whole number from 1 to {most:,}, not {value!r}.")
