"""Wrong programs and wrong outputs, with what each message must mention."""

from ..case import Refusal
from ..data import Data
from ..memory import REPEATED_ROWS

INPUTS = {
    "x": Data("float32", (2, 3)),
    "v": Data("float32", (4,)),
    "n": Data("int8", (2, 3)),
    "b": Data("bool", (2, 3)),
    "z": Data("complex64", (2, 3)),
    "k": 300,
    "s": 1.5,
}
# NumPy refuses each of these too.
MISTAKES = {
    "x + v": ("(2, 3)", "(4,)"),
    "where(b, x, v)": ("(2, 3)", "(4,)"),
    "v += x[:, :1]": ("(4,)",),
    "n += 1.5": ("int8", "float64"),
    "n + 300": ("300", "int8"),
    "n + k": ("300", "int8"),
    "uint8(-1)": ("-1", "uint8"),
    "n ** -1": ("negative",),
    "b - b": ("bool",),
    "-b": ("bool",),
    "x & x": ("float32",),
    "~x": ("float32",),
    "x << 1": ("float32",),
    "z // z": ("complex64",),
    "floor(z)": ("complex64",),
    "1 / 0": ("zero",),
    "sqrt()": ("sqrt",),
    "hypot(x)": ("hypot",),
    "x + 'a'": ("string",),
    "x + None": ("None",),
    "x[2]": ("2",),
    "x[0, -4]": ("-4",),
    "x[0, 0, 0]": ("(2, 3)",),
    "x[s]": ("float",),
    "x[::0]": ("step",),
    "x[..., ...]": ("ellipsis",),
    "x.shape[2]": ("2",),
    "x.shpe": ("shpe", "shape"),
    "x.reshape(4, 2)": ("(2, 3)", "(4, 2)"),
    "x.reshape(-1, -1)": ("-1",),
    "x.reshape(4, -1)": ("(2, 3)",),
    "transpose(x, (0, 0))": ("axis",),
    "swapaxes(x, 0, 2)": ("axis", "2"),
    "squeeze(x, 0)": ("(2, 3)",),
    "broadcast_to(x, (3, 3))": ("(2, 3)", "(3, 3)"),
    "concatenate([x, x.T])": ("(2, 3)", "(3, 2)"),
    "concatenate([])": ("concatenate",),
    "stack([x, v])": ("(2, 3)", "(4,)"),
    "pad(x, -1)": ("negative",),
    "pad(x, 1, mode='sideways')": ("sideways",),
    "repeat(x, -1)": ("negative",),
    "diagonal(v)": ("(4,)",),
    "zeros(-1)": ("negative",),
    "zeros((2**40, 2**40))": ("large",),
    "array([[1, 2], [3]])": ("shape",),
    "arange(0, 1, 0)": ("step",),
    "sum(x, axis=2)": ("axis", "2"),
    "sum(x, axis=(0, -2))": ("axis",),
    "sum(x, axes=0)": ("axes", "axis"),
    "sum(x, axis=s)": ("integer",),
    "max(x[:0])": ("max",),
    "argmin(x[:, :0], axis=1)": ("argmin",),
    "1 if x else 0": ("(2, 3)",),
}
# NumPy accepts these, but the language does not.
BEYOND_THE_LANGUAGE = {
    "zeros((1,) * 17)": ("16",),
    "1 if v[0] > 0 else 0": ("planning",),
    "x[x > 0]": ("mask",),
}

REFUSALS = [
    *(Refusal(text, says, INPUTS) for text, says in (MISTAKES | BEYOND_THE_LANGUAGE).items()),
    Refusal("y = x.T", ("(3, 2)", "(2, 3)"), INPUTS, {"y": Data("float32", (2, 3))}),
    Refusal("y = x[0]", ("(3,)", "(2, 3)"), INPUTS, {"y": Data("float32", (2, 3))}),
    Refusal("y = x", ("float32", "int32"), INPUTS, {"y": Data("int32", (2, 3))}),
    Refusal("y = z", ("complex64", "float64"), INPUTS, {"y": Data("float64", (2, 3))}),
    Refusal("w = x", ("'y'",), INPUTS, {"y": Data("float32", (2, 3))}),
    Refusal("y = -x", ("'y'",), INPUTS, {"y": Data("float32", (2, 3), layout=REPEATED_ROWS)}),
]
