"""Expressions that Python's own operators build, for operators on results and for tracing."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ._errors import InputError, Quotation, relocate
from ._operators import Operators, apply, call
from ._request import Request
from ._spelling import keep_short, spell, spell_builtin
from ._trace import Trace, recording, refusal
from ._types import numpy_type

MOST_STEPS = 500_000
# Such an integer is most likely an exponent or an axis, so it is compiled in.
SMALL_INTEGER = 4
VIEW = re.compile(
    r"{}\[|({}|np)\.(m?T|flat|real|imag|reshape|ravel|\w*transpose|permute_dims|squeeze|swapaxes"
    r"|moveaxis|expand_dims|atleast_.d|flip\w*|rot90|einsum)\b"
)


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
        elif trace and trace.has_begun:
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


def lacking(name: str) -> Exception:
    return refusal(InputError(f"{users_place()}: the language has no {name}"))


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

    def _known(self, form: str) -> Any:
        """An answer that must not depend on an array's elements."""
        try:
            self._ask("True if {0} == {0} else False")
        except InputError as error:
            if "known when planning" not in str(error):
                raise
            message = "a traced array has no values yet, for an if, int() or float(); use where()"
            raise refusal(InputError(f"{users_place()}: {message} or astype()")) from None
        return self._ask(form).item()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """For isinstance(). PyTorch's own code would crash on a false tensor."""
        is_numpy = self._trace and type(self._trace.example) is np.ndarray
        return np.ndarray if is_numpy else Expression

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
        array = Expression("np.asarray({})", (self,))
        return f"<traced {array.dtype} array of shape {array.shape}>"

    def __deepcopy__(self, _: object = None) -> "Expression":
        return Expression("{}", (self,))

    __copy__ = __deepcopy__

    def __len__(self) -> int:
        return int(self._ask("len({})"))

    def __iter__(self) -> Iterator[Any]:
        return (self[position] for position in range(len(self)))

    def __index__(self) -> int:
        return self._known("len(range({0})) - len(range(-{0}))")

    def __int__(self) -> int:
        return int(self._known("{}"))

    def __float__(self) -> float:
        return float(self._known("{}"))

    def __bool__(self) -> bool:
        return self._known("True if {} else False")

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
        if not callable(getattr(np.ndarray, name)):
            return apply(f"{{}}.{name}", self)
        return lambda *values, **keywords: apply(
            call(f"{{}}.{name}", values, keywords), self, *values, *keywords.values()
        )

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise refusal(InputError(f"{users_place()}: a traced array's {name} cannot be set"))
        super().__setattr__(name, value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        raise refusal(
            TypeError("an array in a traced function has no values yet: use Weft's functions on it")
        )

    def __array_ufunc__(
        self, function: np.ufunc, method: str, *values: Any, **keywords: Any
    ) -> Any:
        if method != "__call__":
            raise lacking(f"{function.__name__}.{method}")
        if "out" in keywords:
            message = "a traced value cannot go into a real array; return it instead"
            raise refusal(InputError(f"{users_place()}: {message}"))
        return self.__array_function__(function, (), values, keywords)

    def __array_function__(
        self, function: Callable[..., Any], types: Any, values: Any, keywords: dict[str, Any]
    ) -> Any:
        name = spell_builtin(function)
        if name is None:
            raise lacking(function.__name__)
        return apply(call(name, values, keywords), *values, *keywords.values())
