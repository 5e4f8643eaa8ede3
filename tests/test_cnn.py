from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch._subclasses.fake_tensor import FakeTensorMode

from labeller.images.sources import SOURCES
from labeller.learning import cnn
from labeller.learning.atlas import Atlas
from labeller.learning.augmentation import Warper, negatives_keep_their_class, random_warps
from labeller.learning.classifier import as_images
from labeller.learning.compact import Compact
from labeller.learning.lesson import Lesson, Memory
from labeller.learning.rounds import run_round
from labeller.learning.self_training import guess
from labeller.learning.settings import Settings
from tests.support.data import real_data

DIGITS = SOURCES["digits"].read()


def make_lesson(pixels, classes, labelled, class_count=10, **more):
    everything, labelled = np.arange(len(pixels)), np.asarray(labelled)
    known = (labelled, classes[labelled], class_count, np.setdiff1d(everything, labelled))
    return Lesson(pixels, Atlas(pixels, everything), *known, **more)


def some_of_each(classes, count):
    return np.concatenate([np.flatnonzero(classes == each)[:count] for each in set(classes)])


def learn(lesson, device="cpu"):
    return run_round(lesson, Settings(device=device), 5, np.random.default_rng(0))


def remember(result, heirs):
    return Memory(result.model.weights(), np.array(heirs), result.scores.logits)


@pytest.fixture(scope="module")
def few():
    return make_lesson(
        DIGITS.pool.pixels, DIGITS.pool.classes, some_of_each(DIGITS.pool.classes, 2)
    )


def test_the_unlabelled_pool_helps(few):
    with_pool, alone = (
        learn(replace(few, self_training=on)).error(DIGITS.test.pixels, DIGITS.test.classes)
        for on in (True, False)
    )
    assert with_pool < 0.9 * alone


def test_switched_off_it_never_looks_at_unlabelled_images(few):
    blanked = np.zeros_like(few.pixels)
    blanked[few.labelled] = few.pixels[few.labelled]
    seen, blind = (
        learn(replace(few, pixels=pixels, self_training=False)).model.weights()
        for pixels in (few.pixels, blanked)
    )
    assert all(np.array_equal(seen[name], blind[name]) for name in seen)


def test_a_warm_start_takes_up_a_new_class_and_corrected_labels_at_once():
    pool, test = DIGITS.pool, DIGITS.test
    mistaken = np.array([0, 1, 3, 2, 4, 5, 6, 7, 8, 4])[pool.classes]  # 2 for 3, and no 9 yet
    labelled = some_of_each(pool.classes, 35)  # too many for the atlas to have a say
    first = learn(make_lesson(pool.pixels, mistaken, labelled, 9))
    lesson = make_lesson(pool.pixels, pool.classes, labelled, memory=remember(first, range(9)))
    second = learn(lesson)
    assert second.model.age == 2 * first.model.age
    concerned = np.isin(test.classes, [2, 3, 4, 9])
    assert second.error(test.pixels[concerned], test.classes[concerned]) < 0.08

    opinions = np.eye(10, dtype=np.float32)[mistaken]
    assert set(guess(lesson, opinions).targets) == {0, 1, 5, 6, 7, 8}


def test_a_rare_class_is_found_and_does_not_swallow_the_common_one():
    pool, test = DIGITS.pool, DIGITS.test
    rare = pool.classes == 7
    kept = pool[np.concatenate([np.flatnonzero(rare)[:15], np.flatnonzero(~rare)])]
    result = learn(make_lesson(kept.pixels, (kept.classes == 7) * 1, [0, 1, 2, *range(15, 115)], 2))
    for wanted, most in ((1, 0.4), (0, 0.05)):
        pixels = test.pixels[(test.classes == 7) == wanted]
        assert result.error(pixels, np.full(len(pixels), wanted)) < most


def test_classes_that_differ_only_in_colour_are_learned():
    rng = np.random.default_rng(0)
    classes = np.arange(120) % 3
    colours = np.array([[60, 60, 60], [160, 160, 160], [160, 60, 60]])[classes]
    pixels = (colours[:, None, None] + rng.integers(0, 30, (120, 12, 12, 3))).astype(np.uint8)
    assert learn(make_lesson(pixels, classes, range(12), 3)).error(pixels, classes) == 0


def test_the_atlas_has_no_say_when_it_fails_on_held_out_labels(few):
    assert len(guess(few, None).samples) > 500
    nonsense = np.random.default_rng(0).permutation(DIGITS.pool.classes)
    assert len(guess(make_lesson(few.pixels, nonsense, range(50)), None).samples) == 0


def test_guesses_are_trusted_only_once_the_model_is_sure_of_most_of_the_pool(few):
    sure = np.eye(10, dtype=np.float32)[DIGITS.pool.classes]
    trust = [guess(few, opinions).trusted for opinions in (None, 0.05 + sure / 2, sure)]
    assert trust == [False, False, True]


def test_negatives_are_used_only_where_the_labels_show_them_harmless():
    pool = DIGITS.pool[:300]
    flipped = np.arange(300) % 2
    mixed = np.where(flipped[:, None, None, None], 255 - pool.pixels, pool.pixels)
    cases = [(pool.pixels, pool.classes), (mixed, pool.classes), (mixed, flipped)]
    verdicts = [negatives_keep_their_class(make_lesson(*case, range(300))) for case in cases]
    assert verdicts == [False, True, False]


def test_warps_never_mirror_and_strength_zero_changes_nothing():
    assert (torch.linalg.det(random_warps(torch.full((5000,), 1.5))[:, :2]) > 0).all()
    images = torch.rand(2, 3, 5, 9)
    assert torch.allclose(Warper(images)(images, random_warps(torch.zeros(2))), images, atol=1e-5)


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([1, 3]), st.booleans())
def test_the_network_fits_any_image_and_scores_as_it_runs(height, width, channels, aligned):
    pixels = np.random.default_rng(0).integers(0, 256, (3, height, width, channels), np.uint8)
    model, images = Compact(pixels.shape[1:], 4, aligned), as_images(pixels).float()
    model(images)  # gives the batch norms something to fold
    assert np.allclose(model.score(pixels)[0], model.eval()(images).detach(), atol=1e-4)


def test_the_model_is_one_differentiable_module():
    images = as_images(DIGITS.test.pixels[:2]).float().requires_grad_()
    Compact((8, 8, 1), 10, True).eval()(images).sum().backward()
    assert images.grad.isfinite().all()
    assert images.grad.any()


def test_batches_shrink_when_memory_runs_out(few, monkeypatch):
    shapes = []

    def cramped(step, plan, progress):
        shapes.append(tuple(plan[0].shape))
        if plan[0].shape[1] > 16:
            raise torch.OutOfMemoryError("CUDA out of memory.")

    monkeypatch.setattr(cnn, "repeat", cramped)
    learn(replace(few, self_training=False))
    assert [size for _, size in shapes] == [112, 56, 28, 14]
    assert len({steps * size for steps, size in shapes}) == 1


def test_a_first_round_passes_over_every_label_however_many(monkeypatch):
    plans = []
    monkeypatch.setattr(cnn, "repeat", lambda step, plan, progress: plans.append(plan))
    many = DIGITS.pool[np.arange(30_000) % len(DIGITS.pool)]
    learn(make_lesson(many.pixels, many.classes, range(30_000)))
    seen = torch.bincount(plans[0][0].flatten())
    assert (len(seen), seen.min() >= 8) == (30_000, True)


def test_a_step_never_reads_a_value_back_from_the_device(few, monkeypatch):
    """Fake tensors have no values, so anything that would wait for a GPU raises."""
    taken = []

    def without_values(step, plan, progress):
        row = [column[0] for column in plan]
        step(*row)
        with FakeTensorMode(allow_non_fake_inputs=True):
            taken.append(step(*row))

    monkeypatch.setattr(cnn, "repeat", without_values)
    cnn.fit(replace(few, self_training=False), torch.device("cpu"), print)
    assert taken == [None]


def test_thirty_labels_on_real_mnist():
    data = SOURCES["mnist"].read(real_data("mnist"))
    pool = data.pool[:12_000]
    result = learn(make_lesson(pool.pixels, pool.classes, some_of_each(pool.classes, 3)))
    assert result.error(data.test.pixels, data.test.classes) < 0.08


@pytest.mark.parametrize("learner", ["cnn", "lenet"])
@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_gpu_learns_too(device, learner):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    lesson = make_lesson(DIGITS.pool.pixels, DIGITS.pool.classes, range(200))
    for _ in range(2):
        result = run_round(lesson, Settings(learner, device=device), 5, np.random.default_rng(0))
        lesson = replace(lesson, memory=remember(result, range(10)))
        assert result.device == device
        assert result.error(DIGITS.test.pixels, DIGITS.test.classes) < 0.1
