"""Point functions: the user's own C, compiled into the kernels that call it."""

import ctypes
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

from . import _core
from ._field import File, c_path, existing
from ._operators import apply, call
from ._types import type_name


@dataclass(frozen=True, eq=False)
class PointFunction:
    """The C function `symbol`, from one of `file`, `text` and a ctypes `pointer`.

    A program gets it as an input, and calls it by that input's name. It is either a plain scalar
    function, or one in libCEED's convention, whose `inputs` and `outputs` give each field's size.
    """

    __module__ = "weft"
    symbol: str = ""
    _: KW_ONLY
    file: File | None = None
    text: str | None = field(default=None, repr=False)
    pointer: Any = None
    inputs: Mapping[str, int] = field(default_factory=dict)
    outputs: Mapping[str, int] = field(default_factory=dict)
    includes: Iterable[File] = ()
    defines: Mapping[str, object] = field(default_factory=dict)
    dtype: Any = None
    constant_context: Any = field(default=None, repr=False)
    writable_context: bool = False
    checking: bool = False
    subgroup_size: int = 0

    def __post_init__(self) -> None:
        """It may be registered much later, so it keeps what its arguments mean now."""
        if sum(source is not None for source in (self.file, self.text, self.pointer)) != 1:
            raise TypeError("a point function comes from exactly one of file, text and pointer")
        folders = [self.includes] if isinstance(self.includes, str | Path) else self.includes
        settled: dict[str, object] = {
            "includes": tuple(Path(folder).absolute() for folder in folders),
            "inputs": dict(self.inputs),
            "outputs": dict(self.outputs),
            "defines": dict(self.defines),
        }
        if self.file is not None:
            existing(self.file)
            settled["file"] = Path(self.file).absolute()
        if self.constant_context is not None:
            settled["constant_context"] = bytes(memoryview(self.constant_context))
        for name, value in settled.items():
            object.__setattr__(self, name, value)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return apply(call("{}", arguments, keywords), self, *arguments, *keywords.values())

    def _register(self, context: _core.Context, name: str) -> None:
        if self.file is not None:
            point = _core.Point.from_file(context, c_path(self.file), self.symbol)
        elif self.text is not None:
            point = _core.Point.from_text(context, self.text, self.symbol)
        else:
            address = ctypes.cast(self.pointer, ctypes.c_void_p).value
            point = _core.Point.from_address(context, address or 0)
        for folder in self.includes:
            point.add_include(c_path(folder))
        for macro, value in self.defines.items():
            number = int(value) if isinstance(value, bool) else value
            point.add_define(c_path(macro if value is None else f"{macro}={number}"))
        for label, size in self.inputs.items():
            point.add_input(label, size)
        for label, size in self.outputs.items():
            point.add_output(label, size)
        if self.dtype is not None:
            point.set_type(type_name(self.dtype))
        if self.constant_context is not None:
            point.set_constant_context(self.constant_context)
        point.set_options(self.writable_context, self.checking, self.subgroup_size)
        point.register(name)
