"""Draws the loops of a nest: their bounds, and the directives that they carry."""

from dataclasses import dataclass, field
from random import Random

from drawer import Drawer
from model import LEVELS, Affine, Construct, Directive, Level, Loop

# Subscripts reach this far to each side of a loop's index.
HALO = 2
SIZES: dict[Level, list[int]] = {
    "gang": [1, 2, 3, 7, 20],
    "worker": [1, 2, 3, 4],
    "vector": [1, 32, 32, 48, 64, 128, 256],
}
# The most values that each loop's index spans, by the depth of the nest. One
# loop of each nest may be longer, so as to fill several warps or blocks.
SPANS = {1: (1500, 1500), 2: (20, 200), 3: (7, 75), 4: (4, 40)}


@dataclass
class Axis:
    """A loop, with what its body must know of it."""

    loop: Loop
    # The index stays within [low, high].
    low: int
    high: int
    # The directives allow the compiler to assume that iterations are independent.
    promised: bool = False
    # Its body is the next loop alone, as `collapse` and `tile` require.
    tight: bool = False
    # It is covered by an outer loop's `collapse` or `tile`.
    covered: bool = False
    # The levels that loops inside it may still use.
    free: list[Level] = field(default_factory=list)

    @property
    def extent(self) -> int:
        return self.high - self.low + 1 + 2 * HALO

    def subscript(self, shift: int = 0) -> Affine:
        return Affine(HALO - self.low + shift, ((1, self.loop.index),))

    def mirrored(self) -> Affine:
        return Affine(HALO + self.high, ((-1, self.loop.index),))


def draw_axis(drawer: Drawer, index: str, span: int, outer: Axis | None) -> Axis:
    """A loop whose bounds may depend on the index of `outer`."""
    random = drawer.random
    low = random.choice([0, 0, 0, 1, 1, 2, 5, -3])
    high = low + random.randint(span // 3, span)
    lower = Affine(low) if random.random() < 0.6 else drawer.number(low)
    upper = drawer.number(low - 2 if random.random() < 0.03 else high)
    if outer and random.random() < 0.2:
        if random.random() < 0.5:
            lower = Affine(low - outer.low, ((1, outer.loop.index),))
        else:
            upper = Affine(high - outer.high, ((1, outer.loop.index),))
    step = random.choice([1, 1, 1, 1, 1, 1, 2, 3, -1, -1, -2])
    first, last = (lower, upper) if step > 0 else (upper, lower)
    return Axis(Loop(index, first, last, step), low, high)


def draw_directive(
    random: Random, construct: Construct, axis: Axis, below: int
) -> None:
    """Gives the loop a directive or none, and takes its levels from `free`."""
    roll = random.random()
    if roll < (0.55 if construct.kind == "kernels" else 0.3):
        return
    directive = axis.loop.directive = Directive()
    if not axis.free or roll > 0.92:
        directive.mode = "seq"
        return
    if random.random() < 0.55:
        # Most often leave some levels for the loops below.
        most = len(axis.free) - (1 if below and random.random() < 0.7 else 0)
        chosen = random.sample(axis.free, random.randint(1, max(1, most)))
        directive.levels = [level for level in LEVELS if level in chosen]
        axis.free = axis.free[axis.free.index(directive.levels[-1]) + 1 :]
    if construct.kind == "kernels":
        directive.mode = random.choice(["", "auto", "independent", "independent"])
        for level in directive.levels:
            if level not in construct.sizes and random.random() < 0.3:
                directive.sizes[level] = random.choice(SIZES[level])
    else:
        directive.mode = random.choice(["", "", "", "", "independent", "auto"])
    axis.promised = directive.mode == "independent" or (
        directive.mode == "" and (construct.kind != "kernels" or bool(directive.levels))
    )


def draw_outermost_parallel(random: Random, axis: Axis, below: int) -> None:
    """Under `parallel` the gangs must share the outermost loop, or each would
    run all of it."""
    directive = axis.loop.directive = Directive()
    axis.promised = True
    choices: list[list[Level]] = [[], [], ["gang"], ["gang"], ["gang", "worker"]]
    if not below or random.random() < 0.4:
        choices += [["gang", "vector"], list(LEVELS)]
    directive.levels = random.choice(choices)
    last = directive.levels[-1] if directive.levels else "gang"
    axis.free = list(LEVELS[LEVELS.index(last) + 1 :])


def draw_axes(drawer: Drawer, construct: Construct, depth: int) -> list[Axis]:
    """Loops to nest in one another, outermost first, with empty bodies."""
    random = drawer.random
    short, long = SPANS[depth]
    longest = random.choice([depth - 1, random.randrange(depth)])
    axes: list[Axis] = []
    to_cover = 0
    for position in range(depth):
        outer, below = axes[-1] if axes else None, depth - position - 1
        span = long if position == longest else short
        axis = draw_axis(drawer, "ijkl"[position], span, None if to_cover else outer)
        axis.free = list(outer.free if outer else LEVELS)
        axes.append(axis)
        if to_cover and outer:
            outer.tight = axis.covered = True
            axis.promised = outer.promised
            to_cover -= 1
            continue

        if construct.kind == "parallel" and not outer:
            draw_outermost_parallel(random, axis, below)
        else:
            draw_directive(random, construct, axis, below)
        directive = axis.loop.directive
        if directive and axis.promised and below and random.random() < 0.3:
            to_cover = random.randint(1, below)
            if random.random() < 0.65:
                directive.collapse = to_cover + 1
            else:
                directive.tile = random.choices([1, 2, 3, 4, 8], k=to_cover + 1)
                directive.tile[0] = random.choice([2, 5, 16, 32])
                axis.free = []
        # A loop that names no level must be left one above those inside it.
        unnamed = directive and not directive.levels and directive.mode != "seq"
        if unnamed and (outer or construct.kind != "parallel"):
            axis.free = axis.free[1:]
    return axes
