"""Expressions that Python's own operators build, for operators on results and for tracing."""

import operator
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from ._errors import InputError, Quotation, relocate
from ._operators import Operators, apply, call
from ._request import Request
from ._spelling import keep_short, spell, spell_builtin
from ._types import numpy_type

# While it is set, operations are recorded and not run.
is_tracing: ContextVar[bool] = ContextVar("is_tracing", default=False)
# Such an integer is most likely an exponent or an axis, so it is compiled in.
SMALL_INTEGER = 4


class Step:
    """One line of a program. Its form is an expression, or statements that end with one."""

    def __init__(self, form: str, operands: tuple[object, ...]) -> None:
        self.leaves: list[object] = []
        self.texts = [spell(keep_short(operand), self.add_leaf) for operand in operands]
        self.form = form
        self.place = users_place() if is_tracing.get() else ""

    def add_leaf(self, leaf: Any) -> str:
        if type(leaf) in (bool, int) and abs(leaf) <= SMALL_INTEGER:
            return f"({leaf})"
        self.leaves.append(leaf._step if isinstance(leaf, Expression) else leaf)
        return f"\0{len(self.leaves) - 1}\0"

    def write(self, target: str, names: dict[int, str]) -> str:
        parts = self.form.format(*self.texts, target=target).split("\0")
        parts[1::2] = [names[id(self.leaves[int(number)])] for number in parts[1::2]]
        return f"{target} = {''.join(parts)}"


def users_place() -> str:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return f'File "{frame.f_code.co_filename}", line {frame.f_lineno}'


class Script:
    """The program that computes a step, and its inputs."""

    def __init__(self, last: Step) -> None:
        self.inputs: dict[str, object] = {}
        self.places: list[str] = []
        lines: list[str] = []
        names: dict[int, str] = {}
        pending: list[object] = [last]
        while pending:
            item = pending[-1]
            leaves = item.leaves if isinstance(item, Step) else ()
            if unnamed := [leaf for leaf in leaves if id(leaf) not in names]:
                pending += reversed(unnamed)
            elif id(pending.pop()) in names:
                continue
            elif isinstance(item, Step):
                names[id(item)] = f"t{len(lines)}"
                lines.append(item.write(names[id(item)], names))
                self.places.append(item.place)
            else:
                names[id(item)] = f"x{len(self.inputs)}"
                self.inputs[names[id(item)]] = item
        self.program = "\n".join(lines)

    def locate(self, place: Quotation) -> tuple[str, str]:
        return self.places[place.line - 1], ""

    def plan(self, out: Any = None, device: Any = None) -> tuple[Request, Any]:
        request = Request(self.program, self.inputs, out, device)
        try:
            return request, request.plan()
        except InputError as error:
            relocate(error, self.locate)
            raise

    def run(self) -> Any:
        request, plan = self.plan()
        return request.run(plan)


class Expression(Operators):
    """Stands for a value in a traced function. A question about it is a small program."""

    def __init__(self, form: str, operands: tuple[object, ...]) -> None:
        self._step = Step(form, operands)

    def settle(self) -> Any:
        return self if is_tracing.get() else Script(self._step).run()

    def _ask(self, form: str) -> np.ndarray:
        return np.asarray(Script(Step(form, (self,))).run())

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._ask("np.array({}.shape, np.int64)").tolist())

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return int(self._ask("{}.size"))

    @property
    def dtype(self) -> np.dtype:
        _, plan = Script(Step("{}", (self,))).plan()
        return numpy_type(plan.outputs()[0][2])

    def __len__(self) -> int:
        return int(self._ask("len({})"))

    def __iter__(self) -> Iterator[Any]:
        return (self[position] for position in range(len(self)))

    def __index__(self) -> int:
        return operator.index(self._ask("len(range({0})) - len(range(-{0}))"))

    def __bool__(self) -> bool:
        return bool(self._ask("True if {} else False"))

    def __getitem__(self, key: Any) -> Any:
        return apply("{}[{}]", self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._step = Step("{}; {target}[{}] = {}", (self, key, value))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("mT", "flat"):
            return apply(f"{{}}.{name}", self)
        return lambda *values, **keywords: apply(
            call(f"{{}}.{name}", values, keywords), self, *values, *keywords.values()
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        raise TypeError(
            "an array in a traced function has no values yet: use Weft's functions on it"
        )

    def __array_ufunc__(
        self, function: np.ufunc, method: str, *values: Any, **keywords: Any
    ) -> Any:
        if method != "__call__":
            raise InputError(f"the language has no {function.__name__}.{method}")
        return self.__array_function__(function, (), values, keywords)

    def __array_function__(
        self, function: Callable[..., Any], types: Any, values: Any, keywords: dict[str, Any]
    ) -> Any:
        name = spell_builtin(function)
        if name is None:
            raise InputError(f"the language has no {function.__name__}")
        return apply(call(name, values, keywords), *values, *keywords.values())
