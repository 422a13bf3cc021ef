"""Draws curves and measured points as SVG, so that a plot needs no package."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

Point = tuple[float, float]
Series = dict[str, list[Point]]

WIDTH, HEIGHT = 720, 480
LEFT, RIGHT, TOP, BOTTOM = 60, WIDTH - 20, 20, HEIGHT - 55
CURVE_COLOURS = ["#9ecae1", "#4292c6", "#08306b"]
POINT_COLOURS = ["#d95f02", "#1b9e77"]


@dataclass(frozen=True)
class Axes:
    """Both begin at zero."""

    last_x: int
    last_y: int

    def pixel(self, x: float, y: float) -> Point:
        return LEFT + (RIGHT - LEFT) * x / self.last_x, BOTTOM - (BOTTOM - TOP) * y / self.last_y


def line(pixels: list[Point], colour: str, width: float = 1) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in pixels)
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"/>'


def text(x: float, y: float, words: str, anchor: str = "middle", angle: int = 0) -> str:
    place = f"translate({x:.1f},{y:.1f}) rotate({angle})"
    return f'<text transform="{place}" dy="5" text-anchor="{anchor}">{words}</text>'


def grid(axes: Axes, labels: tuple[str, str]) -> Iterator[str]:
    for x in range(axes.last_x + 1):
        yield line([axes.pixel(x, 0), axes.pixel(x, axes.last_y)], "#e4e4e4")
        yield text(axes.pixel(x, 0)[0], BOTTOM + 15, str(x))
    for y in range(axes.last_y + 1):
        yield line([axes.pixel(0, y), axes.pixel(axes.last_x, y)], "#e4e4e4")
        yield text(LEFT - 15, axes.pixel(0, y)[1], str(y))
    yield text((LEFT + RIGHT) / 2, BOTTOM + 38, labels[0])
    yield text(LEFT - 42, (TOP + BOTTOM) / 2, labels[1], angle=-90)


def draw_plot(labels: tuple[str, str], curves: Series, measured: Series, margin: float) -> str:
    """Each measured point gets a bar that spans `margin` of its value either way."""
    everything = list(itertools.chain(*curves.values(), *measured.values()))
    axes = Axes(
        math.ceil(max(x for x, _ in everything)),
        math.ceil(max(y for _, y in everything) * (1 + margin)),
    )
    parts = list(grid(axes, labels))
    legend_rows = itertools.count(TOP + 20, 22)
    for (name, points), colour in zip(curves.items(), itertools.cycle(CURVE_COLOURS)):
        row = next(legend_rows)
        parts.append(line([axes.pixel(*point) for point in points], colour, 2))
        parts.append(line([(LEFT + 15, row), (LEFT + 45, row)], colour, 2))
        parts.append(text(LEFT + 55, row, name, "start"))
    for (name, points), colour in zip(measured.items(), itertools.cycle(POINT_COLOURS)):
        row = next(legend_rows)
        for x, y in points:
            ends = [axes.pixel(x, y * (1 - margin)), axes.pixel(x, y * (1 + margin))]
            parts += [line(ends, colour), dot(*axes.pixel(x, y), colour)]
        parts.append(dot(LEFT + 30, row, colour))
        parts.append(text(LEFT + 55, row, f"{name}, ±{margin:.0%}", "start"))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}"'
            ' font-family="sans-serif" font-size="14">',
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
