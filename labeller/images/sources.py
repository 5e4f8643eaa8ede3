"""The public data sets that a project or a simulation can start from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeller.errors import LabellerError, require_choice
from labeller.images import formats
from labeller.images.dataset import DataSet, Split
from labeller.images.originals import Original, download, download_folder, listing

MNIST_POOL = 50_000


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    summary: str
    classes: tuple[str, ...]
    reader: Callable[..., DataSet]  # takes the path of each original, in order
    originals: tuple[Original, ...] = ()
    megabytes: int = 0  # to download
    torchvision_folder: str = ""  # where torchvision keeps the files, under its root

    def read(self, data_dir: Path | None = None) -> DataSet:
        """The images, from `data_dir`, or else downloaded once."""
        self.fetch(data_dir)
        data = self.reader(*self._find(data_dir).values())
        if data.pool.pixels.shape[1:] != data.test.pixels.shape[1:]:
            raise LabellerError(f"The training and test images in {data_dir} differ in size.")
        return data

    def needs_download(self, data_dir: Path | None = None) -> bool:
        return data_dir is None and bool(self._missing(None))

    def fetch(self, data_dir: Path | None = None) -> None:
        """Makes sure that every original is at hand. A user's data folder is never written to."""
        if not (missing := self._missing(data_dir)):
            return
        if data_dir is None:
            download(missing, download_folder(self.name))
        else:
            state = "lacks" if data_dir.is_dir() else "is not a folder. It should hold"
            raise LabellerError(
                f"{data_dir} {state} these files of {self.title}:{listing(missing)}\n"
                "Put them there, or give no data folder and they are downloaded."
            )

    def _missing(self, data_dir: Path | None) -> list[Original]:
        return [original for original, path in self._find(data_dir).items() if path is None]

    def _find(self, data_dir: Path | None) -> dict[Original, Path | None]:
        root = data_dir or download_folder(self.name)
        folders = [root / self.name, root / self.torchvision_folder, root / "raw", root]
        return {original: original.find(folders) for original in self.originals}


def source_named(name: str) -> Source:
    require_choice("source", name.lower(), SOURCES)
    return SOURCES[name.lower()]


def _digits() -> DataSet:
    """It has no official test split, so a fixed quarter is held out."""
    from sklearn.datasets import load_digits

    digits = load_digits()
    pixels = np.rint(digits.images * (255 / 16)).astype(np.uint8)[..., None]
    whole = Split(pixels, digits.target.astype(np.int64))
    # RandomState's stream is frozen for ever, and stored projects depend on this split.
    test, pool = np.split(np.random.RandomState(0).permutation(len(whole)), [len(whole) // 4])
    return DataSet(whole[np.sort(pool)], whole[np.sort(test)])


def _mnist(*paths: Path) -> DataSet:
    data = _idx_pair("mnist", *paths)
    return DataSet(data.pool[:MNIST_POOL], data.test)


def _fashion_mnist(*paths: Path) -> DataSet:
    return _idx_pair("fashion-mnist", *paths)


# The two sets' files have the same names and sizes. Their first labels tell them apart.
_FIRST_LABELS = {
    (5, 0, 4, 1, 9, 2, 1, 3, 1, 4): "mnist",
    (9, 0, 0, 3, 0, 2, 7, 2, 5, 5): "fashion-mnist",
}


def _idx_pair(name: str, *paths: Path) -> DataSet:
    train = formats.read_idx(*paths[:2])
    if (found := _FIRST_LABELS.get(tuple(train.classes[:10]), name)) != name:
        raise LabellerError(
            f"{paths[0].parent} holds the files of {found}, not of {name}. "
            "Choose that source, or another data folder."
        )
    return DataSet(train, formats.read_idx(*paths[2:]))


def _svhn(train: Path, test: Path) -> DataSet:
    return DataSet(formats.read_svhn(train), formats.read_svhn(test))


def _idx_files(site: str, *sums: str) -> tuple[Original, ...]:
    names = ("train-images-idx3", "train-labels-idx1", "t10k-images-idx3", "t10k-labels-idx1")
    return tuple(
        Original(f"{site}/{name}-ubyte.gz", md5) for name, md5 in zip(names, sums, strict=True)
    )


_DIGITS = tuple("0123456789")
_GARMENTS = "T-shirt/top,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot"
_THINGS = "airplane,automobile,bird,cat,deer,dog,frog,horse,ship,truck"
_STANFORD = "http://ufldl.stanford.edu/housenumbers"

SOURCES = {
    source.name: source
    for source in (
        Source("digits", "Digits", "1,348 tiny handwritten digits", _DIGITS, _digits),
        Source(
            "mnist",
            "MNIST",
            "50,000 handwritten digits",
            _DIGITS,
            _mnist,
            _idx_files(
                "https://ossci-datasets.s3.amazonaws.com/mnist",
                "f68b3c2dcbeaaa9fbdd348bbdeb94873",
                "d53e105ee54ea40749a09fcbcd1e9432",
                "9fb629c4189551a2d022fa330f9573f3",
                "ec29112dd5afa0611ce80d1b7f02629c",
            ),
            megabytes=12,
            torchvision_folder="MNIST/raw",
        ),
        Source(
            "fashion-mnist",
            "Fashion-MNIST",
            "60,000 small pictures of clothes",
            tuple(_GARMENTS.split(",")),
            _fashion_mnist,
            _idx_files(
                "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com",
                "8d4fb7e6c68d591d4c3dfef9ec88bf0d",
                "25c81989df183df01b3e8a0aad5dffbe",
                "bef4ecab320f06d8554ea6380940ec79",
                "bb300cfdad3c16e7a12a480ee83cd310",
            ),
            megabytes=31,
            torchvision_folder="FashionMNIST/raw",
        ),
        Source(
            "svhn",
            "SVHN",
            "73,257 house numbers; label the middle digit",
            _DIGITS,
            _svhn,
            (
                Original(f"{_STANFORD}/train_32x32.mat", "e26dedcc434d2e4c54c9b2d4a06d8373"),
                Original(f"{_STANFORD}/test_32x32.mat", "eb5a983be6a315427106f1b164d9cef3"),
            ),
            megabytes=246,
        ),
        Source(
            "cifar10",
            "CIFAR-10",
            "50,000 small photos of animals and vehicles",
            tuple(_THINGS.split(",")),
            formats.read_cifar,
            (
                Original(
                    "https://www.cs.toronto.edu/~kriz/cifar-10-python.tar.gz",
                    "c58f30108f718f92721af3b95e74349a",
                    unpacked="cifar-10-batches-py",
                ),
            ),
            megabytes=170,
        ),
    )
}
