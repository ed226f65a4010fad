"""Arrays with awkward strides, inside guard zones that show any stray write."""

from dataclasses import dataclass

import numpy as np

# As any float this is huge but not NaN, so a stray read or a missed write spoils a result.
POISON = 0x7B
GUARD_BYTES = 512
ALIGNMENT = 64


@dataclass(frozen=True)
class Layout:
    order: str | tuple[int, ...] = "C"  # "C", "F", or the axes from the slowest to the fastest
    steps: tuple[int, ...] = (1,)  # for the last axes; the first also serves any before them
    gap: int = 0  # elements left out after each run of the fastest axis
    offset: int = 0  # elements past an aligned address

    def strides(self, shape: tuple[int, ...]) -> list[int]:
        axes = range(len(shape))
        order = {"C": axes, "F": axes[::-1]}.get(self.order, self.order)
        steps = (self.steps[:1] * len(shape) + self.steps)[-len(shape) :]
        strides, span = [0] * len(shape), 1
        for axis in reversed(order):
            strides[axis] = steps[axis] * span
            if steps[axis]:
                span = span * abs(steps[axis]) * max(shape[axis], 1)
                span += self.gap if axis == order[-1] else 0
        return strides


C_ORDER = Layout()
LAYOUTS = {
    "contiguous": C_ORDER,
    "column-major": Layout("F"),
    "reversed": Layout(steps=(-1,)),
    "stepped": Layout(steps=(-2, 3)),
    "unaligned": Layout(gap=3, offset=1),
}
REPEATED_ROWS = Layout(steps=(0, 1))
REPEATED_COLUMNS = Layout(steps=(1, 0))


class Memory:
    """The buffers of one run."""

    def __init__(self) -> None:
        self.buffers: list[np.ndarray] = []

    def allocate(self, dtype: np.dtype, shape: tuple[int, ...], layout: Layout) -> np.ndarray:
        strides = [stride * dtype.itemsize for stride in layout.strides(shape)]
        reaches = [step * max(extent - 1, 0) for step, extent in zip(strides, shape, strict=True)]
        lead = GUARD_BYTES + layout.offset * dtype.itemsize
        size = lead + sum(map(abs, reaches)) + dtype.itemsize + GUARD_BYTES + ALIGNMENT
        buffer = np.full(size, POISON, np.uint8)
        self.buffers.append(buffer)
        start = lead + -buffer.ctypes.data % ALIGNMENT - sum(min(reach, 0) for reach in reaches)
        return np.ndarray(shape, dtype, buffer, start, strides)

    def snapshot(self) -> list[np.ndarray]:
        return [buffer.copy() for buffer in self.buffers]

    def matches(self, snapshot: list[np.ndarray]) -> bool:
        return all(map(np.array_equal, self.buffers, snapshot))
