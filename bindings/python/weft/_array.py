"""A program's result, and how other libraries take it."""

import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _core
from ._device import Device
from ._operators import apply
from ._result import Result
from ._types import numpy_type

DLPACK_HOST, DLPACK_CUDA = 1, 2
# None of these changes the array, so a copy on the host serves as well.
NUMPYS_METHODS = frozenset(
    """all any argmax argmin astype clip conj conjugate copy cumprod cumsum diagonal dot flatten max
    mean min prod ravel repeat reshape round squeeze std sum swapaxes take tobytes trace transpose
    var""".split()  # noqa: SIM905
)


class Array(Result):
    """A program's result: a tensor in C order, on the device that computed it.

    Other libraries share its memory by DLPack, as in `torch.from_dlpack(result)`.
    `numpy.asarray(result)` shares it on a CPU, and copies it from any other device.
    """

    __slots__ = ("__weakref__", "_device", "_tensor")
    __module__ = "weft"

    def __init__(self, tensor: _core.Tensor, device: Device) -> None:
        """Only Weft calls this. To make an array, use `weft.evaluate("x", x=values)`."""
        self._tensor = tensor
        self._device = device

    @property
    def shape(self) -> tuple[int, ...]:
        return self._tensor.shape

    @property
    def dtype(self) -> np.dtype:
        return numpy_type(self._tensor.type)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def device(self) -> str:
        return self._device.name

    # ---- Other libraries

    def __dlpack_device__(self) -> tuple[int, int]:
        """Only CUDA's memory is shared. That of OpenCL and SYCL goes through the host."""
        number = self._device._cuda_number
        return (DLPACK_HOST, 0) if number is None else (DLPACK_CUDA, number)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The run has finished, so the values are ready on whatever `stream` is."""
        own = self.__dlpack_device__()
        place = own if dl_device is None else (int(dl_device[0]), int(dl_device[1]))
        if place not in (own, (DLPACK_HOST, 0)):
            raise BufferError(f"an array on {self.device} cannot go to DLPack's device {place}")
        tensor = self._in_place(place[0] == DLPACK_HOST, copy, BufferError)
        return tensor.lend(*place, tensor.type).__dlpack__(max_version=max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._device._cuda_number is None or self._tensor.type == "bfloat16":
            raise AttributeError("only an array on CUDA, of one of NumPy's types, has this")
        data = (self._tensor.address if self.size else 0, False)
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": data}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        tensor = self._in_place(True, copy, ValueError)
        if tensor.type == "bfloat16":
            array = np.asarray(tensor.lend(DLPACK_HOST, 0, "uint16")).view(self.dtype)
        else:
            array = np.asarray(tensor.lend(DLPACK_HOST, 0, tensor.type))
        return array if dtype is None else np.array(array, dtype, copy=copy and None)

    @classmethod
    def __torch_function__(
        cls, function: Any, types: Any, values: Any = (), keywords: Any = None
    ) -> Any:
        """Without this, `tensor += self` would leave the tensor as it was."""
        keywords = {name: to_torch(value) for name, value in (keywords or {}).items()}
        return function(*to_torch(values), **keywords)

    def _in_place(self, on_host: bool, copy: bool | None, error: type[Exception]) -> _core.Tensor:
        must_move = on_host and not self._device._is_host
        if must_move and copy is False:
            raise error(f"an array on {self.device} reaches the host only by a copy")
        return self._tensor.copy(on_host) if must_move or copy else self._tensor

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (np.asarray(self), self.device)

    # ---- Values

    def _is_number(self) -> bool:
        return not self.shape

    def _values(self) -> np.ndarray:
        """bfloat16 is widened, so that this needs no ml_dtypes."""
        is_narrow = self._tensor.type == "bfloat16"
        return np.asarray(apply("np.float32({})", self) if is_narrow else self)

    def item(self) -> Any:
        return self._values().item()

    def tolist(self) -> Any:
        return self._values().tolist()

    def __getitem__(self, key: Any) -> Any:
        """Gives NumPy's arrays and scalars."""
        if self._device._is_host:
            return np.asarray(self)[key]
        return np.asarray(apply("{}[{}]", self, key))[()]

    def __getattr__(self, name: str) -> Any:
        """So do the methods of an array, such as `sum` and `reshape`."""
        if name not in NUMPYS_METHODS:
            raise AttributeError(f"a weft.Array has no attribute {name!r}", name=name, obj=self)
        return getattr(np.asarray(self), name)

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self))

    def __contains__(self, value: object) -> bool:
        return value in np.asarray(self)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no len()")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self._values())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item(), digits)

    def __index__(self) -> int:
        return operator.index(self._values())

    def __format__(self, specification: str) -> str:
        return format(self._values(), specification) if specification else str(self)

    def __str__(self) -> str:
        return str(self._values())

    def __repr__(self) -> str:
        values = np.array2string(self._values(), separator=", ", prefix="weft.Array(")
        shape = "" if self.size else f", shape={self.shape}"
        device = "" if self._device._is_host else f", device={self.device!r}"
        return f"weft.Array({values}{shape}, dtype={self._tensor.type}{device})"


def to_torch(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(to_torch, value))
    return sys.modules["torch"].from_dlpack(value) if isinstance(value, Array) else value


def restore(values: np.ndarray, device: str) -> Array:
    from ._plan import evaluate

    return evaluate("x", x=values, device=device)
