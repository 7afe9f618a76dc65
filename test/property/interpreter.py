"""Runs a program in order, to learn which directives are true of it.

A program that overflows, leaves an array, reads what is unset or runs too long
is `Invalid`. So the drawers are free to try anything, and only valid programs
come out.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from model import (
    DEFAULTS,
    RANGES,
    Accumulate,
    Affine,
    Array,
    Assign,
    Atomic,
    Binary,
    Cast,
    Constant,
    Construct,
    Counter,
    DeviceWrite,
    Element,
    Expression,
    Extreme,
    Guard,
    Leave,
    Loop,
    Outlined,
    Point,
    Program,
    Relation,
    Return,
    Scalar,
    Statement,
    Swap,
    Type,
    While,
    arrays_in,
    common_type,
    type_of,
)

MOST_STATEMENTS = 6000
MOST_TRIPS = 400
# The greatest whole numbers up to which these types hold them all.
EXACT: dict[Type, int] = {"float": 2**24, "double": 2**53, "complex": 2**52}
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "max": max,
    "min": min,
}
# In place of an iteration's number: several iterations, and a loop's bounds.
SEVERAL, BOUNDS = -1, -2

# The name of an array that is no pointer, and an offset in it.
Cell = tuple[str, int]
Jump = Leave | Return | None


class Invalid(Exception):
    """The program is undefined, or too long."""


@dataclass
class Watch:
    """Sees whether the iterations of one run of a loop meet in memory."""

    iteration: int = BOUNDS
    seen: dict[Cell, tuple[int, str]] = field(default_factory=dict)
    meet: bool = False

    def note(self, cell: Cell, mode: str) -> None:
        iteration, earlier = self.seen.get(cell, (self.iteration, mode))
        if earlier != mode:
            mode = "write"
        if iteration != self.iteration:
            iteration = SEVERAL
            self.meet |= mode == "write"
        self.seen[cell] = iteration, mode


@dataclass
class Footprint:
    """What a construct does to memory, over all of its runs."""

    touched: set[Cell] = field(default_factory=set)
    changed: set[Cell] = field(default_factory=set)
    # What some run leaves as it was, or reads before it writes.
    needed: set[Cell] = field(default_factory=set)
    runs: int = 0
    # For each array, the names that lead to it, whether they are followed or not.
    names: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


@cache
def first_values(seed: int, count: int, limit: int) -> tuple[int, ...]:
    """As harness.c fills an array."""

    def noise(i: int) -> int:
        return ((i + 1) * 2654435761 % 2**32 >> 12) % 1000 + 1

    return tuple(
        (noise(i + 7919 * seed) * 1000 + noise(3 * i)) % limit for i in range(count)
    )


def wrapped(value: int, kind: Type) -> int:
    low, high = RANGES[kind]
    return (value - low) % (high - low + 1) + low


class Trace:
    def __init__(self, program: Program, is_fortran: bool) -> None:
        self.is_fortran = is_fortran
        # By `id`: loops whose iterations meet, or whose trips cannot be counted
        # beforehand, and constructs whose outer loops meet in different iterations.
        self.ordered: set[int] = set()
        self.footprints: dict[int, Footprint] = defaultdict(Footprint)

        self.scalars: dict[str, Any] = {**program.parameters}
        self.scalars |= {each.name: start for each, start in program.results.items()}
        self.memory: dict[str, list[Any]] = {
            array.name: list(first_values(k, math.prod(array.extents), array.limit))
            for k, array in enumerate(program.arrays)
        }
        # For each name: its memory, its offset there, and its stride.
        self.places = {name: (name, 0, 1) for name in self.memory}
        self.watches: list[Watch] = []
        # The first use of each cell in this run of a construct, and those it wrote.
        self.first_uses: dict[Cell, str] = {}
        self.stored: set[Cell] = set()
        self.took_nans: set[str] = set()
        self.statements = 0
        self.declare([*program.members, *program.variables])
        self.block([*program.pointers, *program.body])
        # Only in order is a NaN forgotten when a number follows it.
        if not all(math.isnan(self.scalars[name]) for name in self.took_nans):
            raise Invalid

    def declare(self, variables: list[Scalar | Array]) -> None:
        for each in variables:
            self.scalars.pop(each.name, None)
            if isinstance(each, Array):
                name = f"{each.name}/{self.statements}"
                unset = [None] * math.prod(each.extents)
                self.memory[name] = [*DEFAULTS] if each.layout == "object" else unset
                self.places[each.name] = name, 0, 1

    def convert(self, value: Any, kind: Type, may_wrap: bool = True) -> Any:
        if kind in EXACT:
            if abs(value) > EXACT[kind]:
                raise Invalid
            return value
        if RANGES[kind][0] <= value <= RANGES[kind][1]:
            return value
        if self.is_fortran or math.isnan(value) or not (may_wrap or kind[0] == "u"):
            raise Invalid
        return wrapped(value, kind)

    def apply(self, op: str, left: Any, right: Any, kind: Type) -> Any:
        if left < 0 or right < 0:
            left, right = self.convert(left, kind), self.convert(right, kind)
        if op in "/%" and (left < 0 or right <= 0):
            raise Invalid
        return self.convert(OPERATIONS[op](left, right), kind, may_wrap=False)

    def cell(self, element: Element, mode: str) -> Cell:
        offset, array = 0, element.array
        for subscript, extent in zip(element.subscripts, array.extents, strict=True):
            place = self.value(subscript)
            if not 0 <= place < extent:
                raise Invalid
            offset = offset * extent + place
        if array.route == "outer.unset":
            raise Invalid
        name, start, stride = self.places[array.name]
        cell = name, start + offset * stride
        for watch in self.watches:
            watch.note(cell, mode)
        self.first_uses.setdefault(cell, mode)
        if mode != "read":
            self.stored.add(cell)
        return cell

    def load(self, source: Element | Scalar, mode: str = "read") -> Any:
        if isinstance(source, Scalar):
            value = self.scalars.get(source.name)
        else:
            name, offset = self.cell(source, mode)
            value = self.memory[name][offset]
        if value is None:
            raise Invalid
        return value

    def store(self, target: Element | Scalar, value: Any, mode: str = "write") -> None:
        value = self.convert(value, type_of(target))
        if isinstance(target, Scalar):
            self.scalars[target.name] = value
        else:
            name, offset = self.cell(target, mode)
            self.memory[name][offset] = value

    def value(self, value: Expression) -> Any:
        match value:
            case Affine(total, terms):
                for factor, name in terms:
                    total += factor * self.scalars[name]
                return total
            case Binary(op, left, right):
                return self.apply(
                    op, self.value(left), self.value(right), type_of(value)
                )
            case Element() | Scalar():
                return self.load(value)
            case Cast(kind, inner):
                return self.convert(self.value(inner), kind)
            case Constant():
                return value.value
            case Extreme(op, array):
                places = map(Affine, range(array.extents[0]))
                found = [self.load(Element(array, (each,))) for each in places]
                numbers = [each for each in found if not math.isnan(each)] or found
                return (max if op == "max" else min)(numbers)
        raise AssertionError(f"no traced program has {value}")

    def holds(self, left: Expression, relation: str, right: Expression) -> bool:
        kind = common_type(type_of(left), type_of(right))
        return bool(self.apply(relation, self.value(left), self.value(right), kind))

    def accumulate(self, statement: Accumulate | Atomic) -> None:
        target, mode = statement.target, f"atomic {statement.op}"
        value, old = self.value(statement.value), self.load(target, mode)
        if isinstance(statement, Accumulate) and math.isnan(value):
            if statement.nans == "takes" and isinstance(target, Scalar):
                self.took_nans.add(target.name)
                self.store(target, value)
        elif math.isnan(old):
            self.store(target, value)
        else:
            kind = common_type(type_of(target), type_of(statement.value))
            self.store(target, self.apply(statement.op, old, value, kind), mode)

    def iterate(self, loop: Loop | While) -> tuple[bool, Jump]:
        """Runs the body. Returns whether the loop goes on, and any jump beyond it."""
        jump = self.block(loop.body)
        if isinstance(jump, Leave) and jump.label in (0, loop.label):
            return jump.only_iteration, None
        return jump is None, jump

    def loop(self, loop: Loop, peers: Watch | None = None) -> Jump:
        """`peers` also watches other loops, and takes their iterations as this one's."""
        relation: Relation = "<=" if loop.step > 0 else ">="
        counter = loop.counter or Counter("int", relation, Affine(abs(loop.step)))
        index, watch = Scalar(loop.index, counter.type), Watch()
        peers = peers or Watch()
        peers.iteration = BOUNDS
        self.watches.append(watch)
        self.store(index, self.value(loop.first))
        last = Constant(self.value(loop.last), type_of(loop.last))
        step = self.value(counter.amount) * (1 if loop.step > 0 else -1)
        kind = common_type(counter.type, type_of(counter.amount))
        # C works out the bound again in each iteration.
        bound = last if self.is_fortran else loop.last
        countable, goes_on, jump, trips = counter.relation != "!=", True, None, 0
        while goes_on and self.holds(index, counter.relation, bound):
            if trips == MOST_TRIPS:
                raise Invalid
            watch.iteration = peers.iteration = trips
            self.declare(loop.variables)
            goes_on, jump = self.iterate(loop)
            following = self.load(index) + step
            self.store(index, self.convert(following, kind, may_wrap=False))
            countable &= self.load(index) == following
            trips += 1
        self.watches.pop()
        if watch.meet or not countable:
            self.ordered.add(id(loop))
        return jump

    def construct(self, construct: Construct) -> None:
        footprint, peers = self.footprints[id(construct)], Watch()
        if not footprint.runs or self.places.keys() - self.memory.keys():
            for array in arrays_in(construct):
                footprint.names[self.places[array.name][0]].add(array.name)
        self.first_uses, self.stored, outer = {}, set(), self.watches
        self.watches = [peers]
        for statement in construct.body:
            if isinstance(statement, Loop):
                self.loop(statement, peers)
            else:
                self.statement(statement)
        self.watches = outer
        if peers.meet:
            self.ordered.add(id(construct))
        filled = {cell for cell, mode in self.first_uses.items() if mode == "write"}
        footprint.needed |= (self.first_uses.keys() | footprint.touched) - filled
        if footprint.runs:
            footprint.needed |= filled - footprint.touched
        footprint.touched |= self.first_uses.keys()
        footprint.changed |= self.stored
        footprint.runs += 1

    def statement(self, statement: Statement) -> Jump:
        self.statements += 1
        if self.statements > MOST_STATEMENTS:
            raise Invalid
        match statement:
            case Assign(target, value) | DeviceWrite(target, value):
                self.store(target, self.value(value))
            case Guard(left, right, then, otherwise, relation):
                return self.block(
                    then if self.holds(left, relation, right) else otherwise
                )
            case Accumulate() | Atomic():
                self.accumulate(statement)
            case Loop():
                return self.loop(statement)
            case While(conditions):
                goes_on, jump = True, None
                while goes_on and all(self.holds(a, "<", b) for a, b in conditions):
                    goes_on, jump = self.iterate(statement)
                return jump
            case Leave() | Return():
                return statement
            case Outlined():
                self.declare(statement.variables)
                self.block(statement.body)
            case Swap(left_array, right_array):
                a, b, places = left_array.name, right_array.name, self.places
                places[a], places[b] = places[b], places[a]
            case Point(pointer, array, offset, stride):
                name, start, step = self.places[array.name]
                self.places[pointer.name] = name, start + offset * step, stride * step
            case Construct():
                self.construct(statement)
        return None

    def block(self, statements: list[Statement]) -> Jump:
        for statement in statements:
            if jump := self.statement(statement):
                return jump
        return None
