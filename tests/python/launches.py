"""Tests of launches and arrays. A process has one device, so test_module.py runs this on each."""

import copy
import os
from pathlib import Path

import numpy as np
import pytest

import cuda_to_metal_mps as cuda

PARTICLE = np.dtype([("place", "f4", 3), ("charge", "i2"), ("mass", "f8")], align=True)


@pytest.fixture(scope="module")
def module():
    source = Path(__file__).with_name("kernels.cu")
    return cuda.compile(source, name_expressions=["image::advance<short, 1 + 2>"])


def floats(count=4):
    return np.arange(count, dtype=np.float32)


def test_the_device_is_the_chosen_one():
    is_cpu = not any(word in cuda.device_name() for word in ("llvmpipe", "Apple"))
    assert is_cpu == (os.environ["SMELT_BACKEND"] == "cpu")


def test_numpy_arrays_are_written_back(module):
    x, y = floats(100), np.ones(100, np.float32)
    x.flags.writeable = False
    module.axpy((2,), (64,), (99, 2, x, y))
    assert y.tolist() == [*range(1, 199, 2), 1]
    module.axpy(1, 1, (0, 1.0, floats(0), floats(0)))


def test_device_arrays_stay_on_the_device(module):
    x, y = cuda.to_device(floats()), cuda.zeros(4)
    for _ in range(200):
        module["axpy"](1, 4, (np.int32(4), np.float32(0.5), x, y))
    assert y.get().tolist() == [0, 100, 200, 300]
    twin = copy.deepcopy(y)
    y.set(7)
    assert (np.asarray(y).tolist(), twin.get()[1]) == ([7] * 4, 100)


def test_a_temporary_outlives_its_launch(module):
    y = cuda.zeros(4)
    for number in range(20):
        module.axpy(1, 4, (4, 1.0, cuda.to_device(np.full(4, number, np.float32)), y))
    assert y.get().tolist() == [190] * 4


def test_overlapping_arrays_overlap_on_the_device(module):
    values = np.zeros(4, np.int32)
    module.writeBoth(1, 1, (values[:2], values[1:]))
    assert values.tolist() == [0, 5, 6, 0]


def test_scalars(module):
    out = np.zeros(7)
    module.scalars(1, 1, (out, True, -128, 2**64 - 1, 1.5, 0.1, 1, (), (9, 2)))
    assert out.tolist() == [1, -128, 2**32 - 1, 1.5, 0.1, 1, 7]


def test_structs_and_vectors(module):
    particles = np.array([((1, 2, 3), 4, 5)] * 2, PARTICLE)
    module.drift(1, 2, (particles, np.array(((10, 0, 0), -1, 0.5), PARTICLE)))
    assert (particles == np.array(((1, 2, 13), 3, 2.5), PARTICLE)).all()
    pairs, numbers = floats(), np.array([1 + 2j], np.complex64)
    module.swapHalves(1, 2, (pairs,))
    module.swapHalves(1, 1, (numbers,))
    assert (pairs.tolist(), numbers[0]) == ([1, 0, 3, 2], 2 + 1j)


def test_shapes_and_shared_memory(module):
    out = np.zeros(3, np.uint32)
    module.shape([2, np.int64(3)], (4, 1, 2), (out, None))
    assert out.tolist() == [231, 412, 1]
    values = np.arange(8, dtype=np.int32)
    module.reverse(1, 8, (values,), shared_mem=values.nbytes)
    assert values.tolist() == list(range(7, -1, -1))


def test_variables(module):
    module.get_global("gain").set(3)
    module.count(1, 1, ())
    assert module.get_global("counts").get().tolist() == [[0, 0, 0], [0, 0, 3]]


def test_names(module):
    values = np.zeros(2, np.int16)
    module["image::advance<short,1+2>"](1, 2, (values,))
    module.get_function("image::advance<short, 3>")(1, 1, (values,))
    assert values.tolist() == [6, 3]
    assert module.axpy.signature == "axpy(int n, float a, const float *x, float *y)"
    with pytest.raises(KeyError, match="_Z10overloadedPf"):
        module["overloaded"]
    assert module["_Z10overloadedPf"].signature == "overloaded(float *out)"
    with pytest.raises(AttributeError, match="swapHalves"):
        module.missing  # noqa: B018


def test_dlpack(module):
    class Tensor:
        def __init__(self, array):
            self.__dlpack__ = array.__dlpack__
            self.__dlpack_device__ = array.__dlpack_device__

    x, y = floats(), cuda.from_dlpack(Tensor(floats()))
    module.axpy(1, 4, (4, 1.0, y, Tensor(x)))
    module.axpy(1, 4, (4, 1.0, cuda.to_device(x), y))
    assert (x.tolist(), np.from_dlpack(y).tolist()) == ([0, 2, 4, 6], [0, 3, 6, 9])


def test_dlpack_shares_memory_that_the_host_can_reach(module):
    y = cuda.to_device(floats())
    view, snapshot = np.from_dlpack(y), np.from_dlpack(y, copy=True)
    if os.environ["SMELT_BACKEND"] == "vulkan" and not view.flags.writeable:
        with pytest.raises(BufferError):
            np.from_dlpack(y, copy=False)
        return
    view[0] = 10
    module.axpy(1, 4, (4, 1.0, cuda.to_device(floats()), y))
    assert view.tolist() == [10, 2, 4, 6]
    del y
    cuda.synchronize()
    cuda.zeros(4).get()
    assert (view.tolist(), snapshot.tolist()) == ([10, 2, 4, 6], [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("args", "error", "words"),
    [
        ((4, 1.0, floats()), TypeError, "4 arguments, not 3; parameter 'y'"),
        ((4, 1.0, None, None, 0), TypeError, r"float \*y\) takes 4 arguments, not 5"),
        (floats(), TypeError, "a tuple of arguments"),
        ((4, 1.0, np.zeros(4), floats()), TypeError, "'x' .* float32, not an array of float64"),
        ((4, 1.0, floats().astype(">f4"), floats()), TypeError, "'x'"),
        ((4, 1.0, floats(), cuda.zeros(4, np.int32)), TypeError, "'y' .* int32"),
        ((4, 1.0, floats(8)[::2], floats()), ValueError, "'x' .* C-contiguous"),
        ((4, 1.0, floats().reshape(2, 2).T, floats()), ValueError, "'x' .* C-contiguous"),
        ((4, 1.0, floats(), np.frombuffer(bytes(16), "f4")), ValueError, "'y' .* read-only"),
        ((4, 1.0, [1.0], floats()), TypeError, "'x' .* not list"),
        ((4.0, 1.0, None, None), TypeError, "'n' .* not float"),
        ((np.int64(4), 1.0, None, None), TypeError, "'n' .* not numpy.int64"),
        ((2**31, 1.0, None, None), OverflowError, "'n'"),
        ((4, np.float64(1), None, None), TypeError, "'a' .* not numpy.float64"),
        ((4, 1e39, None, None), OverflowError, "'a'"),
    ],
)
def test_a_wrong_argument_is_named(module, args, error, words):
    with pytest.raises(error, match=words):
        module.axpy(1, 4, args)


def test_a_wrong_layout_is_named(module):
    packed = np.dtype([("place", "f4", 3), ("charge", "i2"), ("mass", "f8")])
    with pytest.raises(TypeError, match=r"'all' .* 24 bytes \(3 f4 at 0, 1 i2 at 12, 1 f8 at 16"):
        module.drift(1, 1, (np.zeros(1, packed), np.zeros((), PARTICLE)))
    with pytest.raises(ValueError, match=r"'by' .* 24 bytes, not 48"):
        module.drift(1, 1, (None, np.zeros(2, PARTICLE)))
    module.swapHalves(1, 1, (floats(2),))
    with pytest.raises(ValueError, match=r"'pairs' .* elements of 8 bytes"):
        module.swapHalves(1, 1, (floats(3),))


def test_a_wrong_shape_is_refused(module):
    for grid in [(), (1, 1, 1, 1), -1, 1.5, 2**32, "1"]:
        with pytest.raises(ValueError, match="grid and block"):
            module.count(grid, 1)
    with pytest.raises(cuda.CudaError, match="cudaErrorInvalidValue"):
        module.count(1, 2048)
    with pytest.raises(cuda.CudaError, match="cudaErrorMemoryAllocation"):
        cuda.empty(1 << 50)
