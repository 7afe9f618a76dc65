"""Draws the subscripts, values and conditions of mixed programs."""

from dataclasses import dataclass, field, replace

from counters import CounterDrawer, Position
from model import (
    MODULUS,
    Affine,
    Array,
    Binary,
    Cast,
    Element,
    Expression,
    Guard,
    Loop,
    Outlined,
    ReductionOp,
    Relation,
    Scalar,
    Statement,
    Type,
    While,
    cast,
    modulo,
    plus,
    type_of,
)


@dataclass(frozen=True)
class Scope:
    """What the statements at some point of a kernel may use."""

    # What they mostly store to.
    target: Array
    # Declares their temporaries.
    owner: Loop | Outlined
    positions: tuple[Position, ...] = ()
    # The loops that a jump may leave, outermost first.
    loops: tuple[Loop | While, ...] = ()
    in_routine: bool = False
    # Numbers that are known to be set, and private arrays that are filled.
    values: list[Expression] = field(default_factory=list)
    tables: list[Array] = field(default_factory=list)
    # Scalars to accumulate into. Those with no operator are updated atomically.
    totals: tuple[tuple[Scalar, ReductionOp | None], ...] = ()

    def nested(self) -> "Scope":
        """For statements that may not run, so that what they set is forgotten."""
        return replace(self, values=[*self.values], tables=[*self.tables])


class ValueDrawer(CounterDrawer):
    # What the loop before this one stored to.
    previous: Array | None = None

    def subscript(self, scope: Scope, position: Position, extent: int) -> Expression:
        value, low, high = position.value, position.low, position.high
        if high >= extent:
            return modulo(value, extent)
        noise, aliases = self.noise, self.has("aliases")
        forms = {"own": 14, "shifted": 2 * noise + aliases, "mirrored": 0.5 * noise}
        odd = 0.2 * noise + 3 * self.has("subscripts")
        forms |= dict.fromkeys(["indirect", "halved", "clamped", "periodic"], odd)
        forms["flattened"] = 3 * odd * (len(scope.positions) > 1)
        forms["strided"] = noise * (0.2 + 2 * aliases)
        forms["interleaved"] = 3 * (2 * high + 1 < extent) * max(noise, aliases / 2)
        forms["wrapped"] = 6 * (
            self.has("indices") and extent > 256 and not self.is_fortran
        )
        match self.pick(forms):
            case "shifted":
                shift = self.random.randint(-min(low, 2), min(extent - 1 - high, 2))
                return plus(value, shift) if shift else value
            case "mirrored":
                return Binary("-", Affine(extent - 1), value)
            case "halved":
                return Binary("/", value, self.number(2))
            case "clamped":
                ahead = cast("int", plus(value, self.random.randint(1, 3)))
                return Binary(
                    "min", ahead, self.number(self.any_of([high, extent - 1]))
                )
            case "periodic":
                return Binary(
                    "%", plus(value, 1), self.number(self.any_of([high + 1, extent]))
                )
            case "flattened":
                return self.flattened(scope, extent)
            case "indirect":
                return modulo(self.leaf(scope), extent)
            case "strided":
                return self.strided(position, extent)
            case "interleaved":
                return plus(Binary("*", Affine(2), value), self.random.randint(0, 1))
            case "wrapped":
                return self.wrapped(value, high)
        return value

    def flattened(self, scope: Scope, extent: int) -> Expression:
        """Two indices in one subscript, with rows that may overlap."""
        row, column = self.random.sample(scope.positions, 2)
        widest = max(extent - 1 - column.high, 0) // max(row.high, 1)
        width = min(widest, column.high + self.any_of([1, 1, 0, -1, 2]))
        return Binary(
            "+", Binary("*", row.value, self.number(max(width, 0))), column.value
        )

    def strided(self, position: Position, extent: int) -> Expression:
        stride = self.any_of([0, 0, 0, 1, 2 if 2 * position.high < extent else 1])
        return Binary("*", position.value, self.hidden(stride))

    def wrapped(self, value: Expression, high: int) -> Expression:
        """A subscript below 257 whose sum may wrap round."""
        kinds: dict[Type, int] = {"uint8_t": 2**8, "uint16_t": 2**16, "uint32_t": 2**32}
        kind = self.any_of(["uint8_t", *kinds])
        shift = kinds[kind] - self.random.randint(1, high + 9)
        total = Binary("+", cast(kind, value), self.typed(shift % kinds[kind], kind))
        if kind == "uint8_t":
            scaled = Binary("*", value, Affine(self.any_of([2, 3, 8, 64])))
            return Cast(kind, self.any_of([total, total, scaled, value]))
        return Cast(kind, Binary("+", total, Affine(kinds[kind] - shift)))

    def element(self, scope: Scope, array: Array) -> Element:
        """Each axis takes a loop of its own, if one fits, and else a constant."""
        unused, subscripts = [*scope.positions], {}
        extents = dict(enumerate(array.extents))
        for axis in sorted(extents, key=lambda axis: -extents[axis]):
            extent = extents[axis]
            fitting = [each for each in unused if each.high < extent]
            # The longest loop that fits is the most likely one.
            fitting.sort(key=lambda each: -each.high)
            if not fitting and extent > self.few:
                fitting = unused
            if fitting and not self.chance(0.05 * self.noise):
                position = (
                    self.any_of(fitting)
                    if self.chance(0.2 * self.noise)
                    else fitting[0]
                )
                unused.remove(position)
                subscripts[axis] = self.subscript(scope, position, extent)
            else:
                place = self.random.randrange(extent)
                subscripts[axis] = (
                    Affine(place) if self.chance(0.8) else self.hidden(place)
                )
        return Element(self.reached(array), tuple(subscripts[axis] for axis in extents))

    def leaf(self, scope: Scope) -> Expression:
        others = [each for each in self.arrays if each != scope.target] or self.arrays
        forms = {"other": 8, "own": 2.5 * self.noise}
        sharers = self.sharers(scope.target)
        forms["alias"] = (30 if self.has("limits") else 10) * bool(sharers)
        forms["previous"] = 30 * bool(self.previous)
        forms["position"] = bool(scope.positions)
        forms |= {"value": 4 * bool(scope.values), "table": 6 * bool(scope.tables)}
        forms["cell"] = (self.noise if self.list else 16) * (
            bool(self.cells) and not scope.in_routine
        )
        match self.pick(forms):
            case "own":
                return self.element(scope, scope.target)
            case "alias":
                return self.element(scope, self.any_of(sharers))
            case "previous" if self.previous:
                return self.element(scope, self.previous)
            case "position":
                return cast("int", self.any_of(scope.positions).value)
            case "value":
                return self.any_of([*scope.values, scope.values[-1]])
            case "table":
                table = scope.tables[-1]
                place = modulo(
                    self.element(scope, self.any_of(others)), table.extents[0]
                )
                return Element(table, (place,))
            case "cell":
                cell = self.any_of(self.cells)
                return replace(cell, array=self.reached(cell.array))
        return self.element(scope, self.any_of(others))

    def value(self, scope: Scope, *required: Expression) -> Expression:
        """A value below MODULUS that depends on all of `required`."""
        total: Expression = plus(self.leaf(scope), self.random.randint(1, 9))
        for term in [*required, *(self.leaf(scope) for _ in range(self.chance(0.5)))]:
            total = Binary(
                "+", total, Binary("*", Affine(self.random.randint(2, 9)), term)
            )
        return modulo(total)

    def guard(self, scope: Scope, body: list[Statement], rarely: bool = False) -> Guard:
        """Runs the body in some iterations, or in a few."""
        form = self.pick({"data": 3, "turn": 2, "index": 1 + 15 * self.has("indices")})
        if form == "data" or not scope.positions:
            share = self.random.uniform(0.05, 0.3) if rarely else self.random.random()
            return Guard(self.leaf(scope), Affine(round(share * MODULUS)), body)
        position = self.any_of(scope.positions)
        if form == "turn":
            turn = cast("int", scope.positions[0].value)
            for term in [scope.positions[-1].value, *scope.values[:1]]:
                turn = Binary("+", turn, Binary("*", Affine(3), cast("int", term)))
            return Guard(modulo(turn, self.any_of([3, 5, 7, 13])), Affine(1), body)
        near = self.random.randint(position.low, position.high + 1)
        sides = [position.value, self.number(near)]
        if self.has("indices"):
            sides = [
                self.any_of([position.counter, position.value]),
                self.limit(near, type_of(position.counter)),
            ]
        if self.chance(0.2):
            sides.reverse()
        relation: Relation = self.pick({"<": 8, "<=": 2, ">=": 1, "==": 0.5, "!=": 1})
        return Guard(sides[0], sides[1], body, relation=relation)
