"""Names that users give to projects and classes, and words around them."""

import hashlib
import re
import unicodedata

from labeller.errors import LabellerError

LONGEST = 100


def clean(name: str, kind: str) -> str:
    """The name with its spaces tidied, or an error that says what is wrong with it."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        raise LabellerError(f"A {kind} needs a name.")
    if len(name) > LONGEST:
        raise LabellerError(f"A {kind}'s name can have {LONGEST} characters, not {len(name):,}.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise LabellerError(f"The {kind} name {name!r} holds a control character. Retype it.")
    return name


def folded(name: str) -> str:
    """Equal for names that a reader would take for the same."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def folder_name(readable: str, identity: str) -> str:
    """A folder name that is safe on every system and differs whenever `identity` does."""
    slug = "-".join(re.findall(r"[a-z0-9]+", readable.lower()))[:40]
    digest = hashlib.sha256(identity.encode()).hexdigest()[:10]
    return f"{slug}-{digest}".lstrip("-")


def split_list(text: str) -> list[str]:
    """The items of "a, b, c"."""
    return [item.strip() for item in text.split(",") if item.strip()]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
