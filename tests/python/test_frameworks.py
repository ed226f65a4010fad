"""PyTorch, JAX and CuPy, on the CPU and on CUDA. Each test skips what is not installed."""

import os

import numpy as np
import pytest
import weft
from numpy.testing import assert_array_equal

X = np.arange(6, dtype=np.float32).reshape(2, 3)
TYPES = ["bool", "uint8", "int32", "float16", "bfloat16", "float32", "complex64"]


@pytest.fixture(params=["cpu", "cuda"])
def place(request):
    if request.param == "cuda":
        request.getfixturevalue("cuda")
    return request.param


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return pytest.importorskip("jax")


@pytest.fixture
def cupy(cuda):
    return pytest.importorskip("cupy")


@pytest.mark.parametrize("name", TYPES)
def test_torch_types(torch, place, name):
    x = torch.arange(6, device=place).reshape(2, 3).to(getattr(torch, name))
    y = torch.from_dlpack(weft.evaluate("x.T.astype(kind)", x=x.T, kind=x.dtype))
    assert (y.device, y.dtype) == (x.device, x.dtype)
    assert torch.equal(y, x)


def test_torch_memory_is_shared(torch, place):
    vast = torch.full((), 3.0, device=place).expand(1 << 20, 1 << 20)
    assert weft.evaluate("x[-1, -1]", x=vast).item() == 3
    x = torch.tensor(X, device=place)
    assert {step["kind"] for step in weft.explain("x + 1", x=x).json["steps"]} == {"kernel"}
    result = weft.evaluate("x + 1", x=x)
    first, second = torch.from_dlpack(result), torch.from_dlpack(result)
    assert first.data_ptr() == second.data_ptr()
    assert weft.evaluate("x + 1", x=first, out=first) is first
    assert_array_equal(result, X + 2)
    del result, first
    assert second.tolist() == (X + 2).tolist()
    assert torch.from_dlpack(weft.evaluate("x + 1", x=x[:0])).shape == (0, 3)


def test_torch_views_and_gradients(torch, place):
    z = torch.tensor([1 + 2j, 3 - 1j], device=place)
    assert weft.evaluate("x + 1", x=z.conj()).tolist() == [2 - 2j, 4 + 1j]
    assert weft.evaluate("x + 1", x=z.conj().imag).tolist() == [-1, 2]
    with pytest.raises(weft.InputError, match="lazily conjugated"):
        weft.evaluate("x + 1", x=z, out=z.conj())
    with pytest.raises(weft.InputError, match="strided"):
        weft.evaluate("x + 1", x=z.to_sparse())
    weights = torch.ones(2, device=place, requires_grad=True)
    with pytest.raises(weft.InputError, match="requires grad"):
        weft.evaluate("x + 1", x=weights)
    loss = (weights * weights).sum()
    with torch.no_grad():
        weft.evaluate("x + 1", x=weights, out=weights)
    assert weights.tolist() == [2, 2]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_repeated_call_on_torch_is_as_careful_as_the_first(torch):
    x, weights = torch.ones(3), torch.ones(3, requires_grad=True)
    for _ in range(2):
        loss = (weights * x).sum()
        assert weft.evaluate("x + x", x=x, out=x) is x
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()
    assert x.tolist() == [4, 4, 4]
    with pytest.raises(weft.InputError, match="requires grad"):
        weft.evaluate("x + x", x=weights)


def test_torch_streams(torch, cuda):
    x = torch.zeros(1 << 20, device="cuda")
    weft.evaluate("x + 1", x=x)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x.fill_(1)
        result = weft.evaluate("x + 1", x=x)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        total = torch.from_dlpack(result).sum()
        del result
        weft.evaluate("x + 1", x=np.zeros(1 << 20, np.float32), device="cuda")  # may reuse it
        assert total.item() == 2 << 20


def test_the_device_follows_the_arrays(torch, cuda):
    x = torch.tensor(X, device="cuda")
    result = weft.evaluate("x + y + z", x=X, y=x, z=torch.tensor(X).pin_memory())
    assert result.device == weft.evaluate("x + 1", x=result).device == "cuda:0"
    assert repr(result).endswith("dtype=float32, device='cuda:0')")
    assert (result[1, 2], np.from_dlpack(result, device="cpu").tolist()) == (15, (3 * X).tolist())
    assert weft.Field(x, 2).device == weft.evaluate("x + 1", x=X, device=x.device).device
    with pytest.raises(weft.InputError, match="'x' is on cuda:0"):
        weft.evaluate("x + 1", x=x, device="cpu")


@pytest.mark.parametrize("name", TYPES)
def test_jax(jax, place, name):
    x = jax.device_put(jax.numpy.asarray(X, name), jax.devices(place)[0])
    result = weft.evaluate("x.astype(kind)", x=x, kind=getattr(jax.numpy, name))
    y = jax.numpy.from_dlpack(result)
    assert (y.device, y.dtype) == (x.device, x.dtype)
    assert (y == x).all()
    assert y.unsafe_buffer_pointer() == result._tensor.address
    with pytest.raises(weft.InputError, match="cannot be changed"):
        weft.evaluate("x", x=x, out=y)
    assert weft.evaluate("x", x=x).shape == x.shape
    with pytest.raises(weft.InputError, match="cannot be changed"):
        weft.evaluate("x", x=x, out=y)


def test_jax_functions_in_a_compiled_one(jax):
    jnp = jax.numpy
    assert weft.jit(lambda x: jnp.sum(x.astype(jnp.int32)))(jnp.asarray(X)).item() == 15


def test_cupy(cupy):
    x = cupy.asarray(X)
    result = weft.evaluate("x + 1", x=x[::-1, ::-2])
    assert cupy.from_dlpack(result).data.ptr == cupy.asarray(result).data.ptr
    assert_array_equal(result, X[::-1, ::-2] + 1)
    weft.evaluate("x + 1", x=x, out=x[::-1])
    assert_array_equal(x.get(), X[::-1] + 1)


def test_cupy_streams(cupy):
    late_fill = cupy.ElementwiseKernel(
        "", "float32 y", "for (long long t = clock64(); clock64() - t < 200000000;); y = 1"
    )
    x = cupy.zeros(32, "float32")
    weft.evaluate("sum(x)", x=x)
    with cupy.cuda.Stream(non_blocking=True):
        late_fill(x)
        assert weft.evaluate("sum(x)", x=x).item() == 32


def test_a_tensor_takes_a_result_in_place():
    torch = pytest.importorskip("torch")
    tensor = alias = torch.ones(3)
    tensor += weft.evaluate("2 * x", x=tensor)
    assert alias.tolist() == [3, 3, 3]
