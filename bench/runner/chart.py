"""Draws each case's ratio to its baseline as an SVG."""

import math
from html import escape

from .cases import HELD_OUT

LABELS, PANEL, GAP, ROW, TOP, MARGIN = 170, 320, 20, 22, 56, 44
FASTER, SLOWER, INK, RULE = "#1f77b4", "#d95f02", "#222", "#ddd"


def text(x: float, y: float, words: str, anchor: str, weight: str = "normal") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" '
        f'font-weight="{weight}">{escape(words)}</text>'
    )


def panel(
    left: int, title: str, ratios: dict[str, float], rows: list[str]
) -> list[str]:
    """Bars start at 1 on a scale of logarithms, so twice and half look alike."""
    powers = [math.log2(ratio) for ratio in ratios.values()]
    low, high = math.floor(min(-1, *powers)), math.ceil(max(1, *powers))

    def x_of(ratio: float) -> float:
        share = (math.log2(ratio) - low) / (high - low)
        return left + MARGIN + share * (PANEL - 2 * MARGIN)

    parts = [text(left + PANEL / 2, 22, title, "middle", "bold")]
    for power in range(low, high + 1):
        x = x_of(2.0**power)
        label = f"1/{2**-power}" if power < 0 else str(2**power)
        parts += [
            text(x, TOP - 10, label, "middle"),
            (
                f'<path d="M{x:.1f} {TOP - 4}v{ROW * len(rows) + 4}" '
                f'stroke="{RULE if power else INK}"/>'
            ),
        ]
    for row, case in enumerate(rows):
        if ratio := ratios.get(case):
            y, end, slower = TOP + ROW * row, x_of(ratio), ratio > 1
            parts += [
                (
                    f'<path d="M{x_of(1):.1f} {y + ROW / 2}H{end:.1f}" '
                    f'stroke="{SLOWER if slower else FASTER}" stroke-width="{ROW - 8}"/>'
                ),
                text(
                    end + (4 if slower else -4),
                    y + 15,
                    f"{ratio:.2f}",
                    "start" if slower else "end",
                ),
            ]
    return parts


def draw(panels: dict[str, dict[str, float]]) -> str:
    """`panels` gives, under each title, the ratio of each case."""
    cases = list(dict.fromkeys(case for ratios in panels.values() for case in ratios))
    heading = "held out"
    rows = [case for case in cases if case not in HELD_OUT]
    rows += [heading, *(case for case in cases if case in HELD_OUT)]
    width, height = LABELS + len(panels) * (PANEL + GAP), TOP + ROW * len(rows) + 10
    parts = [
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" '
            f'fill="{INK}">'
        ),
        "<title>Gangway's time as a share of the baseline's</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for row, name in enumerate(rows):
        weight = "bold" if name == heading else "normal"
        parts.append(text(LABELS - 8, TOP + ROW * row + 15, name, "end", weight))
    for index, (title, ratios) in enumerate(panels.items()):
        parts += panel(LABELS + index * (PANEL + GAP), title, ratios, rows)
    return "\n".join([*parts, "</svg>\n"])
