"""Where Labeller keeps users' work, and where its own pages and migrations are."""

import os
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parent


def home(subfolder: str = "") -> Path:
    """LABELLER_HOME or a folder in it, made on first use and closed to other accounts."""
    chosen = os.environ.get("LABELLER_HOME")
    root = absolute(chosen) if chosen else user_data_path("labeller", appauthor=False)
    for folder in (root, root / subfolder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return root / subfolder


def app_folder() -> Path:
    """The folder of streamlit_app.py, pages/ and db/: in the wheel, or else the checkout."""
    installed = PACKAGE / "_app"
    return installed if installed.is_dir() else PACKAGE.parent


def absolute(path: str | Path) -> Path:
    return Path(os.path.expanduser(path)).resolve()  # noqa: PTH111 (Path's raises for "~typo")
