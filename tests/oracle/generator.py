"""Seeded random cases: programs, shapes, strides, types and overlaps."""

import math
import re

import numpy as np

from .case import Case, Into
from .compare import checked_fraction
from .data import Data, place_inputs
from .dtypes import TYPES, is_inexact
from .forms import FORMS, MOST_ELEMENTS, Chooser
from .memory import C_ORDER, Layout, Memory
from .shim import Interpreter
from .shim.array import Array

SMALL_EXTENTS = (1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 31, 32, 33, 64, 67)
LARGE_EXTENTS = (128, 257, 1000, 1024, 4099, 20_000, 70_001)
MOST_AXES = 6
COMMON_TYPES = ("float32", "float32", "float64", "int32")


def draw_shape(choose: Chooser) -> tuple[int, ...]:
    """One in five is large enough for threads and for split reductions."""
    is_large = choose.chance(0.2)
    least, most = (60_000, MOST_ELEMENTS // 2) if is_large else (1, 5_000)
    extents = SMALL_EXTENTS + (LARGE_EXTENTS if is_large else ())
    while True:
        shape = choose.choices(extents, k=choose.choice((1, 2, 2, 2, 3, 3, 4)))
        if least <= math.prod(shape) <= most:
            break
    if choose.chance(0.02):
        shape[choose.randrange(len(shape))] = 0
    return tuple(shape)


def draw_layout(choose: Chooser, rank: int, may_repeat: bool) -> Layout:
    if not rank or choose.chance(0.45):
        return C_ORDER
    steps = (1, 1, 1, 1, -1, -1, 2, -3) + (0,) * may_repeat
    return Layout(
        order=tuple(choose.sample(range(rank), rank)) if choose.chance(0.5) else "C",
        steps=tuple(choose.choices(steps, k=rank)),
        gap=choose.choice((0, 0, 1, 5)),
        offset=choose.choice((0, 1, 3)),
    )


def draw_inputs(choose: Chooser) -> dict[str, Data]:
    whole, usual_type = draw_shape(choose), choose.choice(COMMON_TYPES)
    inputs = {}
    for name in "abc"[: choose.randint(1, 3)]:
        shape = whole
        if inputs and choose.chance(0.4):
            kept = whole[choose.randint(0, len(whole)) :]
            shape = tuple(1 if choose.chance(0.3) else extent for extent in kept)
        inputs[name] = Data(
            choose.choice(TYPES) if choose.chance(0.35) else usual_type,
            shape,
            choose.word("normal normal normal small small small positive unit edges"),
            draw_layout(choose, len(shape), may_repeat=True),
        )
    return inputs


def is_telling(value: object, operand: Array) -> bool:
    """Whether a value is of a fair size, and mostly numbers with bounds."""
    if not isinstance(value, Array) or value.size > MOST_ELEMENTS or value.ndim > MOST_AXES:
        return False
    if not value.size:  # its layout may still span the other axes
        return not operand.size and math.prod(filter(None, value.shape)) <= MOST_ELEMENTS
    nans = np.isnan(value.value).mean() if is_inexact(value.dtype) else 0
    return checked_fraction(value) >= 0.8 and nans <= 0.6


class Writer:
    """Writes a program a statement at a time, with NumPy trying each one."""

    def __init__(self, choose: Chooser, inputs: dict) -> None:
        self.choose = choose
        self.interpreter = Interpreter()
        self.interpreter.bind(inputs)
        self.statements: dict[str, str] = {}
        choose.arrays = {n: v for n, v in self.interpreter.names.items() if isinstance(v, Array)}

    def try_statement(self) -> None:
        choose, name = self.choose, f"_{len(self.statements)}"
        (form,) = choose.choices(list(FORMS), list(FORMS.values()))
        operand = choose.array()
        expression = form(choose, operand, choose.arrays[operand]).replace("$", name)
        try:
            self.interpreter.run(f"{name} = {expression}")
        except (TypeError, ValueError, IndexError, OverflowError):
            return
        if is_telling(self.interpreter.names[name], choose.arrays[operand]):
            self.statements[name] = expression
            choose.arrays[name] = self.interpreter.names[name]


def draw_outputs(choose: Chooser, statements: dict[str, str], inputs: dict[str, Data]) -> dict:
    """Each unused value and one more, in fresh memory or over an input of its type and shape."""
    used = {w for name, text in statements.items() for w in re.findall(r"\w+", text) if w != name}
    names = [name for name in statements if name not in used] + [choose.choice(list(statements))]
    free = [name for name, data in inputs.items() if 0 not in data.layout.steps]
    into = {}
    for number, name in enumerate(dict.fromkeys(names)):
        value = choose.arrays[name]
        fits = [n for n in free if (inputs[n].dtype, inputs[n].shape) == (value.dtype, value.shape)]
        if fits and choose.chance(0.5):
            free.remove(fits[0])
            is_mirrored = value.ndim and choose.chance(0.3)
            into[f"y{number}", name] = fits[0] + ("[::-1]" if is_mirrored else "")
        else:
            into[f"y{number}", name] = Into(draw_layout(choose, value.ndim, may_repeat=False))
    return into


def generate(seed: int) -> Case:
    """The program is a chain of temporaries, one a line, and then a line for each output."""
    choose = Chooser(seed)
    arrays = draw_inputs(choose)
    scalars = {"k": choose.randint(-3, 5), "s": round(choose.uniform(-2, 2), 2)}
    writer = Writer(choose, place_inputs(arrays | scalars, Memory()))
    length = choose.randint(3, 12)
    while len(writer.statements) < length:
        writer.try_statement()

    outputs = draw_outputs(choose, writer.statements, arrays)
    lines = [f"{name} = {expression}" for name, expression in writer.statements.items()]
    lines += [f"{output} = {name}" for output, name in outputs]
    into = {output: place for (output, _), place in outputs.items() if place != Into()}
    return Case(f"seed-{seed}", "\n".join(lines), arrays | scalars, into)
