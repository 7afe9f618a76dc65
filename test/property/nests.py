"""Draws whole nests, whose directives are true by construction.

Each statement that stores has an array of its own, with a subscript for each
enclosing loop. So an iteration touches only its own elements, except where a
dependence is added on purpose, along a loop that no directive calls independent.
"""

from dataclasses import dataclass, field, replace
from random import Random

from data import map_data
from drawer import Drawer
from model import (
    LEVELS,
    MODULUS,
    Accumulate,
    Affine,
    Array,
    Assign,
    Binary,
    Construct,
    Directive,
    Element,
    Expression,
    Guard,
    Loop,
    Program,
    ReductionOp,
    Scalar,
    Statement,
    modulo,
)
from shapes import HALO, SIZES, Axis, draw_axes

OPERATORS: list[ReductionOp] = ["+", "+", "+", "max", "max", "min", "|", "&", "^"]
# Added to a reduction's first value, so that the loop is likely to change it.
LIFT: dict[ReductionOp, int] = {"min": MODULUS * MODULUS}


@dataclass(frozen=True)
class Total:
    """A scalar that loops from position `start` inwards accumulate into."""

    scalar: Scalar
    op: ReductionOp
    start: int


@dataclass
class Scope:
    """What the statements at some point may use."""

    axes: list[Axis] = field(default_factory=list)
    # Values that nothing changes while the statements run.
    values: list[Expression] = field(default_factory=list)
    tables: list[Array] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)

    def inside(self, axis: Axis) -> "Scope":
        return Scope([*self.axes, axis], [*self.values], [*self.tables], [*self.totals])


class NestDrawer(Drawer):
    def __init__(self, random: Random, name: str, scale: float) -> None:
        super().__init__(random, name, scale)
        self.construct = Construct("parallel")
        # Arrays that no statement of the current loop nest writes.
        self.inputs: list[tuple[Array, list[Axis]]] = []
        self.outputs: list[tuple[Array, list[Axis]]] = []

    def new_array(self, axes: list[Axis]) -> tuple[Array, list[Axis]]:
        """An array over the axes, and their order in it."""
        order = self.random.sample(axes, len(axes)) if self.chance(0.3) else [*axes]
        extents = tuple(axis.extent for axis in order)
        array = Array(self.new_name("a"), self.draw_layout(), extents)
        return self.add_array(array), order

    def input_element(self, scope: Scope) -> Element:
        usable = [
            (array, order)
            for array, order in self.inputs
            if all(any(axis is own for own in scope.axes) for axis in order)
        ]
        if not usable or self.chance(0.15):
            count = self.random.randint(1, len(scope.axes))
            axes = scope.axes if self.chance(0.7) else scope.axes[-count:]
            usable = [self.new_array(axes)]
            self.inputs += usable
        array, order = self.random.choice(usable)
        return Element(array, tuple(self.any_subscript(axis) for axis in order))

    def any_subscript(self, axis: Axis) -> Affine:
        if self.chance(0.08):
            return axis.mirrored()
        if self.chance(0.05):
            return Affine(self.random.randrange(axis.extent))
        return axis.subscript(self.random.randint(-HALO, HALO) * self.chance(0.5))

    def leaf(self, scope: Scope) -> Expression:
        """A value below 2048."""
        if scope.values and self.chance(0.4):
            return self.random.choice(scope.values)
        if scope.tables and self.chance(0.4):
            table = self.random.choice(scope.tables)
            return Element(
                table, (modulo(self.input_element(scope), table.extents[0]),)
            )
        if self.chance(0.15):
            return self.random.choice(scope.axes).subscript()
        return self.input_element(scope)

    def value(self, scope: Scope, *required: Expression) -> Expression:
        """A value below MODULUS that depends on all of `required`."""
        total = self.leaf(scope)
        if self.chance(0.4):
            other = self.leaf(scope)
            total = Binary(self.random.choice(["*", "^", "max", "min"]), total, other)
        extra = [self.leaf(scope) for _ in range(self.random.randint(0, 2))]
        for term in [*extra, *required]:
            weighted = Binary("*", Affine(self.random.randint(2, 9)), term)
            total = Binary("+", total, weighted if self.chance(0.5) else term)
        return modulo(total)

    def guarded(self, scope: Scope, body: list[Statement]) -> list[Statement]:
        if not self.chance(0.22):
            return body
        if self.chance(0.5):
            return [
                Guard(self.leaf(scope), Affine(self.random.randint(200, 900)), body)
            ]
        axis = self.random.choice(scope.axes)
        sides = [axis.subscript(), Affine(self.random.randrange(axis.extent))]
        self.random.shuffle(sides)
        return [Guard(sides[0], sides[1], body)]

    def neighbour(self, array: Array, order: list[Axis]) -> Element:
        """An element that other iterations of the unpromised loops write.

        Its subscripts along the promised loops are the iteration's own, so
        that those loops carry nothing."""
        return Element(
            array,
            tuple(
                self.any_subscript(axis)
                if not axis.promised and self.chance(0.7)
                else axis.subscript()
                for axis in order
            ),
        )

    def store(self, scope: Scope) -> tuple[list[Statement], Element]:
        axes = scope.axes
        # Leaving out an unpromised loop makes its iterations meet in one element.
        if len(axes) > 1 and self.chance(0.15):
            dropped = self.random.choice(axes)
            axes = [axis for axis in axes if axis.promised or axis is not dropped]
        array, order = self.new_array(axes)
        self.outputs.append((array, order))
        own = Element(array, tuple(axis.subscript() for axis in order))
        # Reading its own element makes a repeated iteration show.
        required: list[Expression] = [own] if self.chance(0.7) else []
        if self.chance(0.35):
            required.append(self.neighbour(array, order))
        if scope.values:
            required.append(scope.values[-1])
        statements = self.guarded(scope, [Assign(own, self.value(scope, *required))])
        if isinstance(statements[0], Guard) and self.chance(0.4):
            statements[0].otherwise = [Assign(own, self.value(scope))]
        return statements, own

    def declare(self, scope: Scope, variable: Scalar | Array) -> None:
        """Makes a temporary private to the innermost loop, in one of two ways."""
        axis = scope.axes[-1]
        head = next(a for a in reversed(scope.axes) if not a.covered)
        directive = head.loop.directive if self.chance(0.5) else None
        if directive:
            directive.private.append(variable)
        (self.program if directive else axis.loop).variables.append(variable)

    def temporary(self, scope: Scope) -> list[Statement]:
        scalar = Scalar(self.new_name("t"))
        self.declare(scope, scalar)
        statement = Assign(scalar, self.value(scope))
        scope.values.append(scalar)
        return [statement]

    def table(self, scope: Scope) -> list[Statement]:
        """Fills a private array, with lanes if any are left."""
        lanes = "vector" in scope.axes[-1].free and self.chance(0.6)
        length = self.random.randint(20, 70) if lanes else self.random.randint(2, 6)
        array = Array(self.new_name("w"), "private", (length,))
        self.declare(scope, array)
        index = Affine(0, ((1, "q"),))
        fill = Loop("q", Affine(0), Affine(length - 1), 1)
        if lanes:
            fill.directive = Directive(["vector"], mode="independent")
        fill.body = [Assign(Element(array, (index,)), self.value(scope, index))]
        scope.tables.append(array)
        return [fill]

    def accumulate(self, scope: Scope, total: Total) -> list[Statement]:
        for axis in scope.axes[total.start :]:
            directive, entry = axis.loop.directive, (total.op, total.scalar)
            if directive and entry not in directive.reductions:
                directive.reductions.append(entry)
        value = self.value(scope)
        # Many small values would drive these operators to a limit, where a lost
        # iteration would not show.
        if total.op in ("max", "min"):
            value = Binary("+", Binary("*", value, Affine(MODULUS)), self.value(scope))
        elif total.op == "&":
            value = Binary("max", value, Affine(MODULUS - 9))
        return self.guarded(scope, [Accumulate(total.scalar, total.op, value)])

    def inner_loop(self, scope: Scope, rest: list[Axis]) -> list[Statement]:
        """The next loop, perhaps reducing into a scalar that is used after it."""
        if not self.chance(0.35):
            return self.guarded(scope, [self.loop(scope, rest)])
        scalar = Scalar(self.new_name("t"))
        self.declare(scope, scalar)
        total = Total(scalar, self.random.choice(OPERATORS), len(scope.axes))
        lift = Affine(LIFT.get(total.op, 1))
        start = Assign(scalar, Binary("+", self.value(scope), lift))
        loop = self.loop(replace(scope, totals=[*scope.totals, total]), rest)
        scope.values.append(modulo(scalar))
        return [start, loop, *self.store(scope)[0]]

    def loop(self, outer: Scope, axes: list[Axis]) -> Loop:
        axis, rest = axes[0], axes[1:]
        scope = outer.inside(axis)
        body = axis.loop.body
        if axis.tight or (rest and self.chance(0.4)):
            body.append(self.loop(scope, rest))
            return axis.loop

        if self.chance(0.4):
            body += self.temporary(scope)
        if self.chance(0.2):
            body += self.table(scope)
        if rest:
            if self.chance(0.5):
                statements, element = self.store(scope)
                body += statements
                scope.values.append(element)
            body += self.inner_loop(scope, rest)
        if not (rest or scope.totals) or self.chance(0.4 if rest else 0.7):
            body += self.store(scope)[0]
        for total in scope.totals:
            if not rest or self.chance(0.25):
                body += self.accumulate(scope, total)
        return axis.loop

    def outer_loop(self, axes: list[Axis], values: list[Expression]) -> Loop:
        totals = []
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            op = self.random.choice(OPERATORS)
            scalar = self.new_result(self.random.randrange(MODULUS) + LIFT.get(op, 1))
            totals.append(Total(scalar, op, 0))
            if self.construct.kind == "parallel":
                self.construct.reductions.append((op, scalar))
        return self.loop(Scope(values=values, totals=totals), axes)

    def nest(self) -> Program:
        construct, random = self.construct, self.random
        if self.chance(0.45):
            construct.kind = "kernels" if self.chance(0.9) else "serial"
        if construct.kind != "serial":
            construct.sizes = {
                level: random.choice(SIZES[level])
                for level in LEVELS
                if self.chance(0.2)
            }
        axes = draw_axes(self, construct, random.choice([1, 2, 2, 2, 3, 3, 3, 4]))
        construct.body.append(self.outer_loop(axes, []))

        if construct.kind == "kernels" and self.chance(0.35):
            # A second nest over the same loops reads all that the first made.
            again = [replace(axis, loop=bare_copy(axis.loop)) for axis in axes]
            twin = {id(old): new for old, new in zip(axes, again, strict=True)}
            self.inputs = [
                (array, [twin[id(axis)] for axis in order])
                for array, order in self.outputs
            ]
            results: list[Expression] = list(map(modulo, self.program.results))
            construct.body.append(self.outer_loop(again, results))
        elif axes[0].loop.directive:
            construct.combined = self.chance(0.7)
        return map_data(self, [construct])


def bare_copy(loop: Loop) -> Loop:
    """The loop's bounds and schedule, without its body and variables."""
    directive = loop.directive and replace(loop.directive, private=[], reductions=[])
    return Loop(loop.index, loop.first, loop.last, loop.step, directive)
