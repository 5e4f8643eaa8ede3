import gzip
import hashlib
import io
import pickle
import shutil
import tarfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
import scipy.io
from torchvision import datasets

from labeller import LabellerError
from labeller.images.formats import CIFAR_BATCHES
from labeller.images.originals import Original
from labeller.images.sources import SOURCES
from tests.support.app import free_port
from tests.support.data import coded_images, idx_bytes, real_data, write_idx

MNIST = SOURCES["mnist"]


def test_digits_need_no_files_and_keep_their_split():
    data = SOURCES["digits"].read()
    assert (data.pool.pixels.shape, len(data.test)) == ((1348, 8, 8, 1), 449)
    assert data.digest().startswith("ad8a90aab408f93f")  # stored projects depend on it


def test_real_mnist_pool_is_the_first_50000():
    data = MNIST.read(real_data("mnist"))
    assert (data.pool.pixels.shape, len(data.test)) == ((50_000, 28, 28, 1), 10_000)
    assert data.pool.classes[:5].tolist() == [5, 0, 4, 1, 9]


def test_mnist_is_not_taken_for_fashion_mnist():
    with pytest.raises(LabellerError, match="files of mnist, not of fashion-mnist"):
        SOURCES["fashion-mnist"].read(real_data("mnist"))


def test_svhn_label_10_is_the_digit_0(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (3, 32, 32, 3), np.uint8)
    for name in ("train_32x32.mat", "test_32x32.mat"):
        scipy.io.savemat(
            tmp_path / name, {"X": pixels.transpose(1, 2, 3, 0), "y": [[10], [1], [9]]}
        )
    pool = SOURCES["svhn"].read(tmp_path).pool
    assert pool.classes.tolist() == [0, 1, 9]
    assert np.array_equal(pool.pixels, pixels)


def write_cifar(folder, batch):
    with tarfile.open(folder / "cifar-10-python.tar.gz", "w:gz") as archive:
        for number, name in enumerate(CIFAR_BATCHES):
            data = pickle.dumps(batch(number), protocol=4)
            member = tarfile.TarInfo(f"cifar-10-batches-py/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return folder / "cifar-10-python.tar.gz"


@pytest.mark.parametrize("unpacked", [False, True])
def test_cifar_rows_are_planes_of_red_green_and_blue(tmp_path, unpacked):
    row = np.repeat(np.array([10, 20, 30], np.uint8), 1024)
    archive = write_cifar(tmp_path, lambda n: {"data": np.stack([row, row]), "labels": [n, 9]})
    if unpacked:
        with tarfile.open(archive) as packed:
            packed.extractall(tmp_path, filter="data")
        archive.unlink()
    data = SOURCES["cifar10"].read(tmp_path)
    assert data.pool.classes.tolist() == [0, 9, 1, 9, 2, 9, 3, 9, 4, 9]
    assert data.test.classes.tolist() == [5, 9]
    assert (data.pool.pixels == [10, 20, 30]).all()


def test_a_cifar_pickle_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    write_cifar(tmp_path, lambda n: Trap())
    with pytest.raises(LabellerError, match="asks to run"):
        SOURCES["cifar10"].read(tmp_path)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    "rename",
    [
        str.upper,
        lambda name: name.removesuffix(".gz"),
        lambda name: name.removesuffix(".gz").replace("-idx", ".idx"),
        lambda name: f"MNIST/raw/{name}",
    ],
)
def test_files_are_found_as_people_save_them(coded, tmp_path, rename):
    for file in coded.iterdir():
        copy = tmp_path / "data" / rename(file.name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        data = file.read_bytes()
        copy.write_bytes(data if copy.suffix.lower() == ".gz" else gzip.decompress(data))
    assert MNIST.read(tmp_path / "data").digest() == MNIST.read(coded).digest()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Not found</html>", "Not a gzipped file"),
        (gzip.compress(idx_bytes(np.zeros(200)))[:-12], "ended before"),
        (gzip.compress(idx_bytes(np.zeros((200, 2)))), "header"),
        (gzip.compress(idx_bytes(np.zeros(7))), "7 labels for 200 images"),
        (gzip.compress(idx_bytes(np.full(200, 46))), "labels run from 46"),
    ],
    ids=["html", "cut short", "not labels", "too few", "other classes"],
)
def test_a_bad_file_is_named_with_the_cause(coded, tmp_path, content, cause):
    folder = shutil.copytree(coded, tmp_path / "data")
    (folder / "train-labels-idx1-ubyte.gz").write_bytes(content)
    with pytest.raises(LabellerError, match=f"train-labels-idx1-ubyte.gz .*{cause}"):
        MNIST.read(folder)


def test_splits_of_different_sizes_are_refused(tmp_path):
    pixels, classes = coded_images([0, 1]), np.array([0, 1])
    with pytest.raises(LabellerError, match="differ in size"):
        MNIST.read(write_idx(tmp_path, (pixels, classes), (pixels[:, :5], classes)))


def test_missing_files_are_listed(coded, tmp_path):
    folder = shutil.copytree(coded, tmp_path / "data")
    (folder / "t10k-labels-idx1-ubyte.gz").unlink()
    with pytest.raises(LabellerError, match=r"lacks these files of MNIST:\n  t10k-labels"):
        MNIST.read(folder)


def served_from(port, folder):
    sums = {file.name: hashlib.md5(file.read_bytes()).hexdigest() for file in folder.iterdir()}
    files = [Original(f"http://127.0.0.1:{port}/{o.name}", sums[o.name]) for o in MNIST.originals]
    return replace(MNIST, originals=tuple(files))


@pytest.fixture
def mirror(coded):
    handler = partial(SimpleHTTPRequestHandler, directory=coded)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_happens_once(coded, mirror):
    source = served_from(mirror.server_port, coded)
    assert source.needs_download()
    assert source.read().digest() == MNIST.read(coded).digest()
    assert len(served_from(free_port(), coded).read().pool) == 200  # nothing serves that port


def test_a_download_with_the_wrong_sum_is_not_kept(coded, mirror, home):
    source = served_from(mirror.server_port, coded)
    with pytest.raises(LabellerError, match="corrupted"):
        replace(source, originals=(replace(source.originals[0], md5="0" * 32),)).read()
    assert not list((home / "downloads" / "mnist").iterdir())


def test_with_no_network_the_message_says_which_files_go_where(coded, home):
    with pytest.raises(LabellerError) as caught:
        served_from(free_port(), coded).read()
    for expected in (str(home / "downloads" / "mnist"), *(file.name for file in coded.iterdir())):
        assert expected in str(caught.value)


def test_addresses_and_sums_are_torchvisions():
    def pairs(name):
        return [(original.url, original.md5) for original in SOURCES[name].originals]

    for name, kind in (("mnist", datasets.MNIST), ("fashion-mnist", datasets.FashionMNIST)):
        assert pairs(name) == [(kind.mirrors[0] + file, md5) for file, md5 in kind.resources]
    assert pairs("svhn") == [tuple(datasets.SVHN.split_list[s][::2]) for s in ("train", "test")]
    assert pairs("cifar10") == [(datasets.CIFAR10.url, datasets.CIFAR10.tgz_md5)]
    assert list(SOURCES["fashion-mnist"].classes) == datasets.FashionMNIST.classes
