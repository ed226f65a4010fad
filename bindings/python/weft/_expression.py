"""Expressions that Python's own operators build, for operators on results and for tracing."""

import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from ._errors import InputError, Quotation, relocate
from ._operators import Operators, apply, call
from ._request import Request
from ._spelling import keep_short, spell, spell_builtin
from ._types import numpy_type


class Trace:
    """What a function has done so far."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.copies: dict[int, np.ndarray] = {}
        self.has_begun = False  # before that, it is taking the arguments, which need no copies

    def as_now(self, array: np.ndarray) -> np.ndarray:
        """Python may change a real array before the program reads it, so that gets a copy."""
        known = self.copies.get(id(array))
        if known is None or contents(known) != contents(array):
            known = self.copies[id(array)] = array.copy("K")
        return known


def contents(array: np.ndarray) -> tuple[object, ...]:
    return array.dtype, array.shape, array.tobytes()


# While it is set, operations are added to it and not run.
recording: ContextVar[Trace | None] = ContextVar("recording", default=None)
MOST_STEPS = 500_000
# Such an integer is most likely an exponent or an axis, so it is compiled in.
SMALL_INTEGER = 4
VIEW = re.compile(r"{}\[|({}|np)\.(m?T|flat|real|imag|reshape|ravel|transpose|squeeze|swapaxes)\b")


class Step:
    """One line of a program. Its form is an expression, or statements that end with one."""

    changes_view = False

    def __init__(self, form: str, operands: tuple[object, ...]) -> None:
        self.leaves: list[object] = []
        self.texts = [spell(keep_short(operand), self.add_leaf) for operand in operands]
        self.form = form
        self.place = "" if recording.get() is None else users_place()

    def add_leaf(self, leaf: Any) -> str:
        if type(leaf) in (bool, int) and abs(leaf) <= SMALL_INTEGER:
            return f"({leaf})"
        trace = recording.get()
        if isinstance(leaf, Expression):
            leaf = leaf._use(trace)
        elif trace and trace.has_begun and type(leaf) is np.ndarray and leaf.flags.writeable:
            leaf = trace.as_now(leaf)
        self.leaves.append(leaf)
        return f"\0{len(self.leaves) - 1}\0"

    def write(self, target: str, names: dict[int, str]) -> str:
        parts = self.form.format(*self.texts, target=target).split("\0")
        parts[1::2] = [names[id(self.leaves[int(number)])] for number in parts[1::2]]
        return f"{target} = {''.join(parts)}"


def record(step: Step) -> Step:
    if trace := recording.get():
        trace.steps.append(step)
        if len(trace.steps) > MOST_STEPS:
            raise InputError(f"{step.place}: a trace passes the limit of {MOST_STEPS:,} operations")
    return step


def users_place() -> str:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return f'File "{frame.f_code.co_filename}", line {frame.f_lineno}'


class Script:
    """The program that computes a step, and its inputs."""

    def __init__(self, last: Step, others: Iterable[Step] = ()) -> None:
        """The others are planned too, so that one such as `x.sort()` is refused and not lost."""
        self.inputs: dict[str, object] = {}
        self.places: list[str] = []
        self.lines: list[str] = []
        self.names: dict[int, str] = {}
        self.add(last)
        for step in [step for step in others if id(step) not in self.names]:
            if step.changes_view:
                raise InputError(
                    f"{step.place}: this changes a view or another name, and not the array, so it "
                    "does nothing; assign to the array itself, as in x[i, j] = value"
                )
            self.add(step)
        self.program = "\n".join([*self.lines, f"result = {self.names[id(last)]}"])
        self.places.append(last.place)

    def add(self, step: Step) -> None:
        lines, names = self.lines, self.names
        pending: list[object] = [step]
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

    _update: Step | None = None  # which in Python would have changed this value

    def __init__(self, form: str, operands: tuple[object, ...]) -> None:
        self._step = record(Step(form, operands))
        self._trace = recording.get()

    def _use(self, trace: Trace | None) -> Step:
        if trace is not self._trace:
            raise InputError(
                f"{self._step.place}: this value was kept from a traced call, and has no elements; "
                "return it from the function, and store the result"
            )
        if self._update:
            self._update.changes_view = True
        return self._step

    def settle(self) -> Any:
        return Script(self._step).run() if recording.get() is None else self

    def _changed(self, form: str, *operands: object) -> "Expression":
        changed = Expression(form, (self, *operands))
        changed._step.changes_view = bool(VIEW.match(self._step.form))
        return changed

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

    def __repr__(self) -> str:
        return f"<traced {self.dtype} array of shape {self.shape}>"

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
        self._step = self._changed("{}; {target}[{}] = {}", key, value)._step

    def _updated(self, statement: str, other: object) -> "Expression":
        """As in any program, the array keeps its type and shape, and other names their value."""
        changed = self._changed("{}; " + statement, other)
        self._update = changed._step
        return changed

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        if name in ("mT", "flat", "itemsize", "nbytes"):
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
            raise InputError(f"{users_place()}: the language has no {function.__name__}.{method}")
        if "out" in keywords:
            raise InputError(
                f"{users_place()}: a traced value cannot go into a real array; return it instead"
            )
        return self.__array_function__(function, (), values, keywords)

    def __array_function__(
        self, function: Callable[..., Any], types: Any, values: Any, keywords: dict[str, Any]
    ) -> Any:
        name = spell_builtin(function)
        if name is None:
            raise InputError(f"{users_place()}: the language has no {function.__name__}")
        return apply(call(name, values, keywords), *values, *keywords.values())
