"""Finds a data set's original files, or downloads them."""

import socket
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from labeller.errors import LabellerError
from labeller.names import folded
from labeller.paths import home

PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Original:
    """One published file."""

    url: str
    md5: str
    unpacked: str = ""  # its name once unpacked, where that is not the name less ".gz"

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def find(self, folders: Sequence[Path]) -> Path | None:
        """This file, packed or unpacked, in the first of `folders` that has it."""
        for folder in folders:
            present = {_plain(path.name): path for path in sorted(folder.glob("*"))}
            for name in (self.name, self.unpacked or self.name.removesuffix(".gz")):
                if _plain(name) in present:
                    return present[_plain(name)]
        return None


def download_folder(source: str) -> Path:
    return home("downloads") / source


def download(originals: Sequence[Original], folder: Path) -> None:
    """Fetches files through torchvision, which checks their sums. No part file gets its name."""
    from torchvision.datasets.utils import download_url

    previous = socket.getdefaulttimeout()
    socket.setdefaulttimeout(PATIENCE_SECONDS)  # torchvision sets none, and would wait for ever
    try:
        for done, original in enumerate(originals):
            part = folder / f"{original.name}.part"
            try:
                download_url(original.url, folder, part.name, original.md5)
            except (OSError, HTTPException, RuntimeError) as error:
                part.unlink(missing_ok=True)
                raise LabellerError(
                    f"The download failed ({error}). Without a network, put these files in "
                    f"{folder}, or in a folder that you give as the data folder (--data-dir):"
                    + listing(originals[done:])
                ) from error
            part.replace(folder / original.name)
    finally:
        socket.setdefaulttimeout(previous)


def listing(originals: Sequence[Original]) -> str:
    return "".join(f"\n  {original.name}  from {original.url}" for original in originals)


def _plain(name: str) -> str:
    # Archivers on Windows unpack "train-images-idx3-ubyte.gz" as "train-images.idx3-ubyte".
    return folded(name).replace(".", "-")
