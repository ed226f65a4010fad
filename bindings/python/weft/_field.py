"""Lattices, fields and their files."""

import operator
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from . import _core
from ._array import Array
from ._device import Device, as_device, named
from ._errors import InputError, Quotation, relocate
from ._exchange import borrow
from ._operators import apply
from ._result import Result
from ._types import numpy_type, type_name

Subset = Literal["all", "even", "odd"]
SUBSETS: tuple[Subset, ...] = ("all", "even", "odd")
File = str | os.PathLike[str]


def integers(values: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(operator.index, values))


def unquoted(_: Quotation) -> tuple[str, str]:
    return "", ""


def evaluate(program: str, **arguments: Any) -> Any:
    """For a program of this file's, which a message need not quote."""
    from ._plan import evaluate  # which makes fields

    try:
        return evaluate(program, **arguments)
    except InputError as error:
        relocate(error, unquoted)
        raise


@dataclass(frozen=True, init=False)
class Lattice:
    """Extents, x first. As an input, it gives a lattice to a program that has no field."""

    __module__ = "weft"
    extents: tuple[int, ...]

    def __init__(self, extents: Iterable[int]) -> None:
        object.__setattr__(self, "extents", integers(extents))

    def zeros(
        self,
        shape: Iterable[int] = (),
        dtype: Any = "float64",
        *,
        subset: Subset = "all",
        device: str | Device | None = None,
    ) -> "Field":
        """A field of zeros, with an array of `shape` at each site."""
        if subset not in SUBSETS:
            raise InputError(f"subset is 'all', 'even' or 'odd', not {subset!r}")
        home, local = as_device(device), integers(shape)
        lattice = _core.Lattice(home, self.extents)
        field = Field._of(lattice.field(SUBSETS.index(subset), type_name(dtype), local), home)
        return evaluate("zeros(shape, bool)", shape=local, out=field)


class Field(Result):
    """A scalar, a vector or a matrix at each site of a lattice, in a layout tuned to its device.

    It is made from a copy of an array in natural order: `dims` site axes, slowest first, and then
    the local axes. `numpy.asarray(field)` and `to_array` copy it back.
    """

    __slots__ = ("__weakref__", "_device", "_field")
    __module__ = "weft"
    _field: _core.Field
    _device: Device

    def __init__(
        self,
        array: Any,
        dims: int = 4,
        *,
        subset: Subset = "all",
        device: str | Device | None = None,
    ) -> None:
        from ._request import Request  # which makes fields

        try:
            inputs = {"array": array, "dims": operator.index(dims), "subset": subset}
            request = Request("as_field(array, dims, subset)", inputs, None, device)
            plan = request.plan()
        except Exception as error:
            if isinstance(error, InputError):
                relocate(error, unquoted)
            if isinstance(device, Device):
                device._fail_together(error)
            raise
        made = request.run(plan)
        self._field, self._device = made._field, made._device

    @classmethod
    def _of(cls, field: _core.Field, device: Device) -> Self:
        self = object.__new__(cls)
        self._field, self._device = field, device
        return self

    @property
    def lattice(self) -> Lattice:
        return Lattice(self._field.extents)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the local axes."""
        return self._field.shape

    @property
    def dtype(self) -> np.dtype:
        return numpy_type(self._field.type)

    @property
    def subset(self) -> Subset:
        return SUBSETS[self._field.subset]

    @property
    def device(self) -> str:
        return self._device.name

    def to_array(self) -> Array:
        """A copy in natural order, on the same device."""
        return evaluate("as_tensor(field)", field=self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("a field reaches natural order only by a copy")
        return np.asarray(self.to_array(), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (np.asarray(self), len(self._field.extents), self.subset, self.device)

    def __deepcopy__(self, _: object = None) -> "Field":
        """It stays on its device, and so on its ranks."""
        return evaluate("field", field=self)

    __copy__ = __deepcopy__

    def __getitem__(self, key: Any) -> "Field":
        """Picks along the local axes, as in a program."""
        return apply("{}[{}]", self, key)

    __iter__ = None

    def __bool__(self) -> bool:
        raise TypeError("a field has no single truth value; reduce it with site_min or site_max")

    @contextmanager
    def _failing_together(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._device._fail_together(error)
            raise

    def read_site(self, coordinates: Iterable[int]) -> np.ndarray:
        """The values at one site. Coordinates go x first."""
        with self._failing_together():
            values, site = np.empty(self.shape, self.dtype), integers(coordinates)
        self._field.read_site(site, borrow(values, "the site", True)[0])
        return values

    def write_site(self, coordinates: Iterable[int], values: Any) -> None:
        with self._failing_together():
            packed, site = np.empty(self.shape, self.dtype), integers(coordinates)
            packed[...] = values
        self._field.write_site(site, borrow(packed, "the site", False)[0])

    def range(self, begin: Iterable[int], end: Iterable[int]) -> "Field":
        """The sites from `begin` up to `end`, x first. As `out`, only they are written."""
        with self._failing_together():
            corners = integers(begin), integers(end)
        return Field._of(self._field.range(*corners), self._device)

    def __repr__(self) -> str:
        extents = "x".join(map(str, self._field.extents))
        sites = f"{self.subset} sites of {extents}"
        return f"<weft.Field of {self._field.type} {self.shape} on {sites}, {self.device}>"


def restore(values: np.ndarray, dims: int, subset: Subset, device: str) -> Field:
    return Field(values, dims, subset=subset, device=device)


def c_path(path: File) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("a path cannot hold a null character")
    return encoded


def existing(path: File) -> bytes:
    Path(path).stat()  # for FileNotFoundError
    return c_path(path)


def load_field(
    path: File, dims: int = 4, *, verify: bool = True, device: str | Device | None = None
) -> Field:
    """Loads a NERSC, ILDG, SciDAC or MILC gauge file, or a .npy file with `dims` site axes."""
    home = as_device(device)
    name = c_path(path) if home._has_ranks else existing(path)  # ranks must fail together
    return Field._of(_core.load_field(home, name, dims, verify), home)


def save_field(path: File, field: Field) -> None:
    """The extension picks the format: .nersc, .ildg, .lime, .npy or .npz."""
    if not isinstance(field, Field):
        raise TypeError(f"save_field() takes a weft.Field, not {type(field).__name__}")
    _core.save_field(field._field, c_path(path))


def describe_file(path: File) -> str:
    """Describes a gauge file, which it also verifies, or a .npy or .npz file."""
    return _core.describe_file(named("cpu"), existing(path))
