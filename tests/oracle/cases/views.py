"""Views: each alone, and composed, where the index algebra has most to do."""

from collections.abc import Iterator

from ..case import Case, each
from ..data import Data
from ..memory import LAYOUTS

EXPRESSIONS = {
    "slices": "x[1:]; x[:-1]; x[::-1][1:]; x[-3:99]; x[1:, ::-1, ::-1]; x[-99:3, :, :]",
    "steps": "x[:, ::2, 1::3]; x[:, ::-2, -2::-3]; x[..., 5:0:-2, :3]",
    "integers": "x[1]; x[-1]; x[2, ...]; x[k]; x[0][::-1]; x[1, 2, 3]; x[:, -2, 4]",
    "new-axes": """x[None]; expand_dims(x, 0); x[..., None]; expand_dims(x, (1, -1));
        x[:, np.newaxis]""",
    "empty": "x[2:2]; x[:, 5:1]; x[:0].reshape(0, 7); roll(x[:0], 1, 0); tile(x, (0, 1, 1))",
    "reshape": """reshape(x, (24, 10)); x.reshape(-1, 10); x.T.reshape((24, 10));
        x[::-1].reshape(24, -1)""",
    "ravel": "ravel(x); x.T.ravel(); x[:, ::-1].reshape(-1); x.reshape(5, 48).T.ravel()",
    "transpose": "x.T; transpose(x); swapaxes(x, 0, -1); x.transpose(2, 1, 0); x.swapaxes(2, 0)",
    "moveaxis": "moveaxis(x, 0, -1); transpose(x, (1, 2, 0)); moveaxis(x, [1, 2], [0, 1])",
    "squeeze": "squeeze(x[:1]); x[None, 2:3].squeeze((0, 1)); squeeze(x[3, :, None], axis=-2)",
    "broadcast": """broadcast_to(v, x.shape); x + v; x[:, :1] * x[:1];
        broadcast_to(x[..., :1], x.shape)""",
    "tile": "tile(x, 2); tile(v, (4, 6, 2)); tile(x[:2, :2], (2, 3, 2))",
    "repeat": "repeat(x, 2, axis=2); x.repeat(2, -1); repeat(x[:2], 3); repeat(x, 3, 0)",
    "flip": "flip(x); flip(x, 1); flip(x, axis=(0, -1)); flip(flip(x, 2), 2)",
    "roll": """roll(x, 1, 2); roll(x, -1, axis=-1); roll(x, 13, 1); roll(x, (1, -2), (0, 2));
        roll(x, 7); roll(x, 0, 0); roll(x, k, 2); roll(roll(x, 3, 2), 8, 2); roll(x, 1, (0, 1))""",
    "pad": """pad(x, 1); pad(x, (2, 0)); pad(x, ((0, 2), (1, 1), (2, 0)), constant_values=7);
        pad(x, 1, mode='constant', constant_values=-1)""",
    "pad-modes": """pad(x, 2, 'edge'); pad(x, 2, mode='wrap'); pad(x, 2, mode='reflect');
        pad(x, 2, mode='symmetric')""",
    "pad-wider-than-the-array": """pad(v[:3], (7, 8), 'wrap'); pad(v[:3], (7, 8), 'reflect');
        pad(v[:3], (7, 8), 'symmetric'); pad(v[:1], (9, 8), 'reflect')""",
    "concatenate": """concatenate([x, -x], axis=2); concatenate((x[..., :3], x, x[..., 3:]), -1);
        concatenate([x, x[:0], x[:1]]); concatenate([v, [1, 2]]); concatenate([x, v], axis=None)""",
    "stack": "stack([x, x + 1]); stack((x, -x, x * x), axis=-1); stack([v[i] for i in range(4)])",
    "diagonal": """diagonal(x); diagonal(x, 2); x.diagonal(-1, 1, 2); diagonal(x, 0, 2, 0);
        diagonal(x, offset=20, axis1=1, axis2=2)""",
    "triangles": "tril(x); triu(x); tril(x, -2); triu(x, k=3); tril(x, 99); triu(v)",
    "composed": """roll(x.T, 1, 0).reshape(8, 30)[::-1, ::3]; tile(v, 8).reshape(10, 8).T;
        pad(roll(x[0, :, 1:-1], 2, 1), 1); repeat(concatenate([x[1, :2], x[2, 4:]]), 2, 0)""",
    "attributes": "x.shape; x.ndim; x.size; x.T.shape[0]; len(x)",
}
# These are repeated on other types and on memory that is not in C order.
REPEATED = ("ravel", "roll", "pad", "composed")


def cases() -> Iterator[Case]:
    def inputs(dtype: str, layout: str) -> dict:
        shapes = {"x": (4, 6, 10), "v": (10,)}
        arrays = {name: Data(dtype, shapes[name], layout=LAYOUTS[layout]) for name in shapes}
        return {**arrays, "k": 3}

    for name, expressions in EXPRESSIONS.items():
        yield Case(name, each(expressions), inputs("float32", "contiguous"))
    for name in REPEATED:
        for dtype, layout in (("int16", "column-major"), ("complex128", "stepped")):
            yield Case(f"{name}-{dtype}-{layout}", each(EXPRESSIONS[name]), inputs(dtype, layout))
    yield Case("rank-16", each("x.T + 1; sum(x, (0, 5, 15))"), {"x": Data("int32", (2, 1) * 8)})
