"""Small data sets in the public ones' file formats."""

import gzip
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

SIDE = 10


def coded_images(classes, seed=0):
    """Noise, with a bright square whose size says the class. `decode` reads it back."""
    pixels = np.random.default_rng(seed).integers(0, 40, (len(classes), SIDE, SIDE), np.uint8)
    for image, class_index in zip(pixels, classes, strict=True):
        image[1 : 3 + 2 * class_index, 1 : 3 + 2 * class_index] += 200
    return pixels


def decode(image):
    return int(np.sqrt((image > 128).sum())) // 2 - 1


def idx_bytes(array):
    sizes = np.array(array.shape, ">u4").tobytes()
    return bytes([0, 0, 8, array.ndim]) + sizes + array.astype(np.uint8).tobytes()


def write_idx(folder, train, test):
    """Each split is a pair of pixels and classes."""
    folder.mkdir(parents=True, exist_ok=True)
    for split, (pixels, classes) in {"train": train, "t10k": test}.items():
        for name, array in {"images-idx3": pixels, "labels-idx1": classes}.items():
            (folder / f"{split}-{name}-ubyte.gz").write_bytes(gzip.compress(idx_bytes(array), 1))
    return folder


def write_coded(folder, size=200, shuffled=False):
    """Four classes, as MNIST's files. `shuffled` cuts the tie between pixels and labels."""
    rng = np.random.default_rng(size)
    splits = []
    for count in (size, 200):
        classes = rng.permutation(np.arange(count) % 4)
        pixels = coded_images(classes, len(splits))
        splits.append((pixels, rng.permutation(classes) if shuffled else classes))
    return write_idx(folder, *splits)


def real_data(name):
    if not (root := os.environ.get("LABELLER_TEST_DATA")):
        pytest.skip("LABELLER_TEST_DATA is not set")
    return Path(root) / name


def sql(project, statement):
    """Looks at a project's database without Labeller's code."""
    with closing(sqlite3.connect(project.folder / "project.db", timeout=30)) as database, database:
        return database.execute(statement).fetchall()


def events(project):
    """Each label event's sample and class name, in order."""
    return sql(
        project,
        "select sample_id, name from label_events left join classes on classes.id = class_id "
        "order by label_events.id",
    )


def label_truly(project, count):
    """Answers the next questions of a project on coded images."""
    for question in project.next_questions(count):
        project.label(question.sample, str(decode(project.pool.pixels[question.sample])))
