"""The results of a run, as tables."""

import statistics
from dataclasses import dataclass, field

WEFT = "weft"


@dataclass
class Floor:
    """The times that a workload's bytes alone, and its flops alone, would take."""

    memory_ms: float
    arithmetic_ms: float

    def cells(self, milliseconds: float) -> list[str]:
        least = max(self.memory_ms, self.arithmetic_ms)
        cause = "memory" if least == self.memory_ms else "flops"
        return [f"{least:.4g}", cause, f"{least / milliseconds:.0%}"]


@dataclass
class Result:
    """What one workload measured. A contestant has a time, a fault or a reason to be skipped."""

    name: str
    left_out: bool  # of the mean
    traffic_bytes: int
    milliseconds: dict[str, float] = field(default_factory=dict)
    facts: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    floor: Floor | None = None

    def fastest_peer(self) -> str | None:
        peers = [name for name in self.milliseconds if name != WEFT]
        return min(peers, key=self.milliseconds.__getitem__, default=None)

    def ratio(self) -> float | None:
        """Weft's speed over the fastest peer's."""
        peer = self.fastest_peer()
        if peer is None or WEFT not in self.milliseconds:
            return None
        return self.milliseconds[peer] / self.milliseconds[WEFT]

    def cell(self, contestant: str) -> str:
        if contestant in self.milliseconds:
            return f"{self.milliseconds[contestant]:.4g}"
        return "FAILED" if contestant in self.faults else "skipped"


def geometric_mean(results: list[Result]) -> tuple[float, int] | None:
    """Of the ratios that count, and how many there are."""
    ratios = [ratio for r in results if not r.left_out and (ratio := r.ratio())]
    return (statistics.geometric_mean(ratios), len(ratios)) if ratios else None


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def times(results: list[Result], contestants: list[str]) -> str:
    mean = geometric_mean(results)
    compared = any(result.ratio() for result in results)
    rows = [["ms", *contestants, *["fastest peer", "speed ratio"] * compared]]
    for result in results:
        ratio = result.ratio()
        comparison = [result.fastest_peer() or "", f"{ratio:.2f}" if ratio else ""]
        rows.append([result.name, *map(result.cell, contestants), *comparison * compared])
    if mean is None:
        return table(rows)
    summary = f"Geometric mean over the fastest peer of {mean[1]} workloads: {mean[0]:.2f}"
    return f"{table(rows)}\n{summary}"


def weft_details(results: list[Result]) -> str:
    rates = ["GB/s", "GFLOP/s", "floor ms", "set by", "of floor"]
    rows = [[WEFT, *rates, "kernels", "temporary bytes", "first ms, empty", "warm cache"]]
    for result in results:
        time = result.milliseconds[WEFT]
        rates = [f"{n / time / 1e6:.1f}" for n in (result.traffic_bytes, result.facts["flops"])]
        rates += result.floor.cells(time) if result.floor else [""] * 3
        counts = [f"{result.facts[key]:.0f}" for key in ("kernels", "temporary_bytes")]
        firsts = [f"{result.facts[key]:.1f}" for key in ("first_empty_ms", "first_warm_ms")]
        rows.append([result.name, *rates, *counts, *firsts])
    empty = statistics.median(r.facts["first_empty_ms"] for r in results)
    warm = statistics.median(r.facts["first_warm_ms"] - r.milliseconds[WEFT] for r in results)
    return (
        f"{table(rows)}\nMedian first call: {empty:.0f} ms with an empty cache, "
        f"and {warm:.1f} ms beyond the run itself with a warm one"
    )


def render(results: list[Result], contestants: list[str], speeds: dict[str, float]) -> str:
    timed = [result for result in results if WEFT in result.milliseconds]
    notes = [
        f"{result.name}, {contestant}, {kind}: {message}"
        for result in results
        for kind, messages in (("skipped", result.skipped), ("FAILED", result.faults))
        for contestant, message in messages.items()
    ]
    parts = [
        "\n".join(notes),
        times(results, contestants),
        weft_details(timed) if timed else "",
        "GB/s read and written: " + ", ".join(f"{name} {n:.1f}" for name, n in speeds.items()),
    ]
    return "\n\n".join(part for part in parts if part)
