"""Makes a project's folder, whole or not at all."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np

from labeller import names
from labeller.errors import LabellerError
from labeller.images.sources import Source
from labeller.learning.settings import Settings
from labeller.paths import home
from labeller.pool.cache import digests, write_pool
from labeller.project.classes import Classes
from labeller.store import projects
from labeller.store.database import Database

DATABASE = "project.db"
POOL = "pool"
AUDIT_SHARE, LARGEST_AUDIT = 0.1, 1_000


def project_folder(name: str) -> Path:
    identity = names.folded(names.clean(name, "project"))
    return home("projects") / names.folder_name(identity, identity)


def create_project(
    name: str, source: Source, class_names: Sequence[str], settings: Settings, data_dir: Path | None
) -> Path:
    name, folder = names.clean(name, "project"), project_folder(name)
    taken = LabellerError(f'There is a project "{name}" already. Open it, or choose another name.')
    if folder.exists():
        raise taken
    with TemporaryDirectory(prefix=".new-", dir=folder.parent) as scratch:
        draft = Path(scratch) / "project"
        draft.mkdir(mode=0o700)
        with closing(Database(draft / DATABASE, create=True)) as database:
            Classes(database, source.classes).add(*class_names)
            pixels = write_pool(draft / POOL, source.read(data_dir)).pixels
            positions = np.random.default_rng().permutation(len(pixels))
            audit = positions < min(int(AUDIT_SHARE * len(pixels)), LARGEST_AUDIT)
            columns = (range(len(pixels)), digests(pixels), audit.tolist(), positions.tolist())
            with database.write() as tx:
                projects.add_samples(tx, zip(*columns, strict=True))
                projects.create(
                    tx,
                    id=uuid4().hex,
                    name=name,
                    source=source.name,
                    data_dir=str(data_dir) if data_dir else None,
                    settings=asdict(settings),
                )
        try:
            draft.rename(folder)
        except OSError:
            raise taken from None
    return folder
