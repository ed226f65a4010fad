"""The results of a run, as a chart of Weft's speed over each workload's fastest peer."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bench.report import Result, geometric_mean

WIDTH, ROW, TOP, BOTTOM = 520, 20, 56, 32
LEFT, RIGHT = 90, 400  # of the bars
INK, FAINT, GRID, WIN, LOSS = "#1f2328", "#656d76", "#d8dee4", "#2563eb", "#d97706"


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> None:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    SubElement(parent, tag, named).text = text


def draw(results: list[Result], machine: str) -> str | None:
    """An SVG file's text, or None if no workload had a peer. The scale is logarithmic."""
    bars = [(ratio, r) for r in results if not r.left_out and (ratio := r.ratio())]
    mean = geometric_mean(results)
    if mean is None:
        return None
    bars.sort(key=lambda bar: -bar[0])
    lowest = min(math.floor(math.log2(bars[-1][0])), 0)
    highest = max(math.ceil(math.log2(bars[0][0])), 1)
    floor = TOP + ROW * len(bars)

    def place(ratio: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * (math.log2(ratio) - lowest) / (highest - lowest))

    size = {"width": str(WIDTH), "height": str(floor + BOTTOM)}
    font = {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12", "fill": INK}
    svg = Element("svg", size | font, xmlns="http://www.w3.org/2000/svg")
    add(svg, "rect", fill="white", **size)
    title = f"Speed over the fastest peer: geometric mean {mean[0]:.2f}\N{MULTIPLICATION SIGN}"
    add(svg, "text", title, x=12, y=22, font_size=15, font_weight="bold")
    add(svg, "text", machine, x=12, y=40, fill=FAINT)
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        x = place(tick)
        add(svg, "line", x1=x, x2=x, y1=TOP - 4, y2=floor, stroke=INK if tick == 1 else GRID)
        label = f"{tick:g}\N{MULTIPLICATION SIGN}"
        add(svg, "text", label, x=x, y=floor + 16, text_anchor="middle", fill=FAINT)
    for row, (ratio, result) in enumerate(bars):
        y = TOP + ROW * row
        begin, end = sorted([place(1), place(ratio)])
        colour = WIN if ratio >= 1 else LOSS
        add(svg, "text", result.name, x=LEFT - 8, y=y + 12, text_anchor="end")
        add(svg, "rect", x=begin, y=y + 1, width=max(end - begin, 1), height=ROW - 6, fill=colour)
        add(svg, "text", f"{ratio:.2f}  {result.fastest_peer()}", x=end + 6, y=y + 12)
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"
