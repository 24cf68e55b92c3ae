"""kfft.fft against scipy.fft."""

import inspect
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import kfft
import numpy as np
import pytest
import scipy.fft
from kfft import _cache

LENGTHS = [1, 2, 3, 4, 5, 7, 8, 12, 15, 16, 17, 31, 32, 33, 48, 64, 97, 100, 128, 250, 256, 400, 1000]
REAL_TYPES = ["f4", "f8", "f4", "f8", "f2", "i2", "u1", "i8", "?", ">f4", ">f8"]


def noise(random, shape, dtype):
    parts = random.uniform(-1, 1, (2, *shape))
    if np.dtype(dtype).kind == "c":
        return (parts[0] + 1j * parts[1]).astype(dtype)
    return (parts[0] if np.dtype(dtype).kind == "f" else 50 + 50 * parts[0]).astype(dtype)


def laid_out_at_random(random, x):
    """The same values, in another order, with gaps, backwards, off alignment or read-only."""
    way = random.integers(7)
    if way == 0:
        order = random.permutation(x.ndim)
        return x.transpose(order).copy().transpose(np.argsort(order))
    if way == 1:
        return np.repeat(x, 2, axis=-1)[..., ::2]
    if way == 2:
        return np.flip(np.flip(x).copy())
    if way == 3:
        return np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1).reshape(x.shape)
    return np.asfortranarray(x) if way == 4 else x


def assert_equals_scipy(name, x, **arguments):
    before = x.copy()
    ours, theirs = (getattr(module, name)(x, **arguments) for module in (kfft.fft, scipy.fft))
    case = f"{name} of {x.dtype} {x.shape} with strides {x.strides} and {arguments}"
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), case
    assert np.linalg.norm(ours - theirs) <= 12 * np.finfo(ours.dtype).eps * np.linalg.norm(theirs), case
    assert np.array_equal(x, before) and not np.shares_memory(x, ours) and ours.flags.writeable, case


@pytest.mark.parametrize("name", kfft.fft.__all__)
def test_a_seeded_sweep_of_shapes_types_strides_and_arguments(name):
    random = np.random.default_rng(list(name.encode()))
    count = 2 if name.endswith("2") else 1
    for _ in range(400):
        rank = random.integers(count, 5)
        axes = random.permutation(rank)[:count]
        shape = random.choice([1, 2, 3, 5, 17, 40] if rank < 3 else [1, 2, 3, 9], rank)
        shape[axes] = random.choice(LENGTHS[1:] if count == 1 else LENGTHS[1:-4], count)
        dtype = random.choice(REAL_TYPES + ([] if name.startswith("rfft") else ["c8", "c16"] * 6))
        axes = (axes - rank * random.integers(2, size=count)).tolist()
        sizes = random.choice(LENGTHS[:-4], count).tolist() if random.random() < 0.3 else None
        where = {"s": sizes, "axes": axes} if count == 2 else {"n": sizes and sizes[0], "axis": axes[0]}
        assert_equals_scipy(name, laid_out_at_random(random, noise(random, shape, dtype)), **where,
                            norm=random.choice([None, "backward", "ortho", "forward"]))


@pytest.mark.parametrize("name", kfft.fft.__all__)
@pytest.mark.parametrize("shape, axis", [((1, 2**18), 1), ((1, 100003), 1), ((2, 3**10), 1), ((601, 2050), 1),
                                         ((2048, 300), 0), ((9000, 21), 0), ((541, 963), 0)])
def test_large_arrays_give_the_same_bytes_on_any_workers(name, shape, axis):
    where = {} if name.endswith("2") else {"axis": axis}
    for dtype in ("f4", "f8") if name.startswith("rfft") else ("c8", "c16"):
        x = noise(np.random.default_rng(1), shape, dtype)
        assert_equals_scipy(name, x, **where)
        transform = getattr(kfft.fft, name)
        assert np.array_equal(transform(x, workers=3, **where), transform(x, **where))


@pytest.mark.parametrize("name", kfft.fft.__all__)
def test_the_arguments_are_scipys_in_order_and_with_its_defaults(name):
    ours, theirs = ([(each.name, each.default) for each in inspect.signature(getattr(module, name)).parameters.values()
                     if each.name != "plan"] for module in (kfft.fft, scipy.fft))
    assert ours == theirs


def test_lists_empty_batches_and_values_that_are_not_finite_are_taken_as_by_scipy():
    assert kfft.fft.fft([1, 0, 0, 0], overwrite_x=True, workers=-1).tolist() == [1] * 4
    assert_equals_scipy("rfft", np.zeros((0, 8), "f4"))
    assert_equals_scipy("fft", np.zeros(0), n=4)
    assert_equals_scipy("fft2", np.ones((3, 4)), s=(-1, 6))
    rows = np.ones((64, 40), "c8")
    rows[3, 5] = np.nan
    assert np.isnan(kfft.fft.fft(rows, axis=0)).any(axis=0).nonzero()[0].tolist() == [5]


@pytest.mark.parametrize("arguments", [{"axes": 0}, {"s": 4, "axes": 0}, {"s": (3,), "axes": None}, {"axes": None}])
def test_sizes_and_axes_may_be_single_or_left_out(arguments):
    assert_equals_scipy("fft2", noise(np.random.default_rng(1), (5, 6), "f8"), **arguments)


@pytest.mark.parametrize("call, words", [
    (lambda: kfft.fft.fft(np.zeros(0)), r"shape \(0,\) this one would have 0"),
    (lambda: kfft.fft.irfft([1]), "would have 0"),
    (lambda: kfft.fft.fft([1], -2), "from 1 to"),
    (lambda: kfft.fft.fft([1], 2**31), r"2\*\*30"),
    (lambda: (kfft.fft.fft([1], 2), kfft.fft.fft([1], 2.5)), "integer, not 2.5"),
    (lambda: kfft.fft.fft([1], [2]), "integers"),
    (lambda: kfft.fft.fft(3.0), r"shape \(\) has no axis -1"),
    (lambda: kfft.fft.fft2([1, 2]), r"shape \(2,\) has no axis -2"),
    (lambda: kfft.fft.fft2([[1]], axes=(0, -2)), "none twice"),
    (lambda: kfft.fft.fft2([[1]], s=(1, 2, 3)), "each of the 2 axes"),
    (lambda: kfft.fft.rfft([1j]), "real numbers, not complex128"),
    (lambda: kfft.fft.fft(["a"]), "numbers .* not <U1"),
    (lambda: kfft.fft.fft([[1, 2], [3]]), "cannot be read as an array"),
    (lambda: kfft.fft.fft([1], norm="unit"), '"ortho"'),
    (lambda: kfft.fft.fft([1], workers=0), "workers is 0"),
])
def test_an_error_says_what_was_given_and_what_is_taken(call, words):
    with pytest.raises(kfft.Error, match=words):
        call()


def worst_error(seed):
    """Of more lengths than the cache holds, and of one that every caller uses."""
    random = np.random.default_rng(seed)
    lines = [noise(random, [length], "f8") for other in random.integers(2, 200, 150) for length in (other, 4096)]
    return max(abs(kfft.fft.rfft(line) - np.fft.rfft(line)).max() for line in lines)


def test_threads_and_children_that_fork_among_them_get_their_own_results():
    with ThreadPoolExecutor(4) as threads:
        errors = threads.map(worst_error, range(12))
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as children:
            assert max(children.map_async(worst_error, range(6), 1).get(timeout=120)) < 1e-12
        assert max(errors) < 1e-12


def test_the_cache_keeps_plans_within_its_bounds(monkeypatch):
    def kept():
        return [each for place in _cache._idle.values() for each in place]

    for length in range(1, 100):
        kfft.fft.fft(np.zeros(length))
    before = kept()
    kfft.fft.fft(np.zeros(99))
    assert kept() == before and len(_cache._idle) == _cache.MOST_KEYS
    for length in range(100, 200):
        kfft.fft.fft(np.zeros(length))
        kfft.fft.fft(np.zeros(99))
    assert kept()[-1] is before[-1]
    monkeypatch.setattr(_cache, "MOST_BYTES", 1 << 20)
    for length in 4000, 5000, 100000:
        kfft.fft.fft(np.zeros(length))
    assert len(kept()) == 1


@pytest.mark.parametrize("dtype, tolerance", [("c8", 5e-7), ("c16", 1e-15)])
@pytest.mark.parametrize("shape", [(2, 600, 502), (8190, 34), (2, 131074)])
def test_large_planes_become_real_whatever_their_outer_columns_hold(shape, dtype, tolerance):
    bins = noise(np.random.default_rng(1), (*shape[:-1], shape[-1] // 2 + 1), dtype)
    before = bins.copy()
    expected = scipy.fft.irfft2(bins.astype("c32"), norm="ortho")
    found = kfft.fft.irfft2(bins, norm="ortho")
    assert np.linalg.norm(found - expected) < 2 * tolerance * np.linalg.norm(expected)
    assert np.array_equal(found, kfft.fft.irfft2(bins, norm="ortho", workers=2))
    assert np.array_equal(bins, before)
