"""The kinds of program, and how one is drawn from its seed and its number."""

from collections.abc import Callable
from random import Random
from typing import Any

from mixed import draw_mixed
from model import Language, Program
from names import FEATURES, Feature
from nests import NestDrawer
from patterns import PatternDrawer
from sequences import CycleDrawer, SequenceDrawer
from sweeps import SweepDrawer
from timeloops import TIME_LOOPS, TimeLoopDrawer

# Tidy programs reach the transformations. Each is drawn by the method of its name.
TIDY: dict[str, Callable[[Random, str, float], Any]] = {
    "nest": NestDrawer,
    **dict.fromkeys(["sequence", "jacobi", "download"], SequenceDrawer),
    "neighbouring": SequenceDrawer,
    **dict.fromkeys(["stencil", "in_place", "product", "pairs", "rows"], PatternDrawer),
    **dict.fromkeys(["histogram", "columns", "short", "divergent"], PatternDrawer),
    **dict.fromkeys(["records", "transpose", "exchanges", "updates"], PatternDrawer),
    "cycle": CycleDrawer,
    **dict.fromkeys(["physics", "lines", "phases"], SweepDrawer),
}
# Mixed programs try the analyses and the data runtime. Each has these features
# for certain.
MIXED: dict[str, set[Feature]] = {
    **{feature: {feature} for feature in FEATURES},
    "swaps": {"swaps", "exits"},
    "bounds": {"bounds", "aliases"},
    "limits": {"limits", "indices", "aliases"},
    "pointers": {"aliases", "steps"},
    "mixed": set(),
}
KINDS = [*TIDY, *MIXED, *TIME_LOOPS]
GROUPS = {
    "tidy": [*TIDY, "nest", "stencil", "nest"],
    "untidy": [*MIXED],
    "time-loops": TIME_LOOPS,
    "all": [*TIDY, *MIXED, *MIXED],
}


def draw(
    kind: str, seed: int, number: int, language: Language, scale: int = 1
) -> Program:
    """Each program has its own stream, so that it can be drawn again alone."""
    name = f"{kind}{number}"
    random = Random(f"{seed}/{name}")
    if kind in MIXED:
        return draw_mixed(random, name, language, MIXED[kind])
    drawer = TimeLoopDrawer if kind in TIME_LOOPS else TIDY[kind]
    program: Program = getattr(drawer(random, name, scale), kind)()
    return program
