"""Gives the constructs of a mixed program their kinds and their loops' directives.
It promises only what the program's trace shows to be true."""

from dataclasses import dataclass, replace

from interpreter import Trace
from model import (
    LEVELS,
    Accumulate,
    Affine,
    Array,
    Assign,
    Atomic,
    Construct,
    Directive,
    Element,
    Guard,
    Leave,
    Level,
    Loop,
    Outlined,
    Point,
    Reductions,
    Return,
    Scalar,
    Statement,
    Swap,
    While,
    free_scalars,
    parts,
    parts_of,
    used,
    written,
)
from names import NameDrawer
from shapes import SIZES


@dataclass(frozen=True)
class Place:
    """What encloses a statement."""

    kind: str
    # The levels that a loop here may take.
    free: tuple[Level, ...] = LEVELS
    routine: Outlined | None = None
    # A directive has promised that the iterations of an outer loop are independent.
    promised: bool = False
    # The nearest such directive names its levels.
    named: bool = False
    # The chunk that the next loop has in `gang(static:)`.
    static: str = ""


def leaves(body: list[Statement], own: set[int], nested: bool = False) -> bool:
    """Whether a jump in a loop's body does more than end an iteration of it. `own`
    has the labels of the loops inside."""
    for statement in body:
        match statement:
            case Return():
                return True
            case Leave(only_iteration, label):
                if label not in own if label else not (nested or only_iteration):
                    return True
            case Guard(then=then, otherwise=otherwise):
                if leaves(then + otherwise, own, nested):
                    return True
            case Loop() | While():
                if leaves(statement.body, own, True):
                    return True
    return False


def has_one_exit(loop: Loop) -> bool:
    inner = {part.label for part in parts(loop.body) if isinstance(part, Loop | While)}
    jumps = [each for each in parts_of(Leave, loop) if each.label == loop.label != 0]
    return all(each.only_iteration for each in jumps) and not leaves(
        loop.body, inner | {loop.label}
    )


def reductions_in(node: object) -> Reductions | None:
    """None if the node changes a scalar from outside other than as a reduction, or
    by atomic updates alone."""
    found: Reductions = []
    changed, uses = written(node), parts_of(Scalar, node)
    for scalar in free_scalars(node):
        if scalar not in changed:
            continue
        sums = [each for each in parts_of(Accumulate, node) if each.target == scalar]
        atomics = [each for each in parts_of(Atomic, node) if each.target == scalar]
        if uses.count(scalar) != max(len(sums), len(atomics)):
            return None
        found += [(each.op, scalar) for each in sums[:1]]
    return found


def has_reference(construct: Construct) -> bool:
    """Whether it uses a name for one element, or changes a pointer variable. Only
    `kernels` would not work on a copy of those."""
    changed = [each.pointer for each in parts_of(Point, construct)]
    changed += [each.left for each in parts_of(Swap, construct)]
    return any(not each.route for each in changed) or any(
        not (a.extents or a.route) for a in parts_of(Array, construct)
    )


class Promiser:
    def __init__(self, drawer: NameDrawer, trace: Trace) -> None:
        self.drawer, self.trace = drawer, trace

    def is_independent(self, statement: Statement) -> bool:
        return (
            isinstance(statement, Loop)
            and not statement.directive
            and id(statement) not in self.trace.ordered
            and has_one_exit(statement)
            and reductions_in(statement) is not None
            and not any(isinstance(part, Point | Swap) for part in parts(statement))
        )

    def promise(self, loop: Loop, place: Place, levels: list[Level]) -> Place:
        loop.directive = Directive(levels, reductions=reductions_in(loop) or [])
        if place.kind == "kernels" or self.drawer.chance(0.1):
            loop.directive.mode = "independent"
        loop.directive.static = place.static
        free = place.free[place.free.index(levels[-1]) + 1 if levels else 1 :]
        return replace(place, free=free, promised=True, named=bool(levels), static="")

    def levels(self, place: Place) -> list[Level]:
        drawer, free = self.drawer, list(place.free)
        if place.routine:
            return free
        if free[0] == "gang":
            outer: list[list[Level]] = [[], [], ["gang"], ["gang"], ["gang", "vector"]]
            return drawer.any_of([*outer, ["gang", "worker"]])
        return drawer.any_of([[], free[:1], free[-1:], free])

    def collapse(self, loop: Loop) -> bool:
        inner = loop.body[0]
        is_tight = len(loop.body) == 1 and not loop.label and not loop.variables
        if not (is_tight and loop.directive and isinstance(inner, Loop)):
            return False
        if any(a.name == loop.index for a in free_scalars([inner.first, inner.last])):
            return False
        if loop.directive.static or not (
            self.is_independent(inner) and self.drawer.chance(0.4)
        ):
            return False
        loop.directive.collapse = 2
        return True

    def restate(self, loop: Loop) -> None:
        """Writes a plain loop as Fortran's `do concurrent`, or as an array assignment."""
        store = loop.body[0]
        if len(loop.body) > 1 or loop.counter or not isinstance(store, Assign):
            return
        if not (isinstance(store.target, Element) and self.is_independent(loop)):
            return
        uses = [a for a in parts_of(Affine, store) if (1, loop.index) in a.terms]
        whole = [
            a.subscripts[0] for a in parts_of(Element, store) if len(a.subscripts) == 1
        ]
        whole = [
            a for a in whole if isinstance(a, Affine) and a.terms == ((1, loop.index),)
        ]
        is_elemental = len(uses) == len(whole) and store.target.subscripts[0] in whole
        # A temporary for the right side must have its size when the construct starts.
        is_elemental &= not parts_of(Element, [loop.first, loop.last])
        loop.form = (
            "array" if is_elemental and self.drawer.chance(0.7) else "concurrent"
        )

    def declare(self, loop: Loop, place: Place) -> None:
        """Moves some of the loop's temporaries out of it, with a clause or none."""
        drawer = self.drawer
        home = (place.routine or drawer.program).variables
        if loop.directive:
            home += loop.directive.private
        by_address = used([parts_of(Outlined, loop), parts_of(Atomic, loop)])
        may_be_bare = (
            place.kind == "kernels" and not place.promised and drawer.chance(0.5)
        )
        for variable in [*loop.variables]:
            if loop.directive and drawer.chance(0.8 if drawer.has("privates") else 0.4):
                loop.directive.private.append(variable)
            elif not (may_be_bare and variable not in by_address) or isinstance(
                variable, Array
            ):
                continue
            loop.variables.remove(variable)
            home.append(variable)

    def loop(self, loop: Loop, place: Place, levels: list[Level] | None = None) -> None:
        """With `levels`, the loop is known to be independent, and is promised."""
        drawer = self.drawer
        chance = 0.75 if place.promised or drawer.has("fusion") else 0.3
        if levels is None and place.free and drawer.chance(chance):
            # A routine's scalars from outside have no name that a clause could use.
            shares = place.routine and reductions_in(loop)
            if self.is_independent(loop) and not shares:
                levels = self.levels(place)
        if levels is not None:
            place = self.promise(loop, place, levels)
            if self.collapse(loop) and isinstance(inner := loop.body[0], Loop):
                self.declare(inner, place)
                self.block(inner.body, place)
                return
        elif (
            drawer.has("privates") and self.is_independent(loop) and drawer.chance(0.5)
        ):
            if not reductions_in(loop):
                loop.directive = Directive(mode="seq")
        elif drawer.is_fortran and place.kind == "kernels" and drawer.chance(0.5):
            self.restate(loop)
        self.declare(loop, place)
        self.block(loop.body, place)

    def routine(self, routine: Outlined, place: Place) -> None:
        has_lanes = place.named and "vector" in place.free and self.drawer.chance(0.7)
        free: tuple[Level, ...] = ("vector",) if has_lanes else ()
        self.block(routine.body, Place("routine", free, routine, promised=True))
        if any(each.levels for each in parts_of(Directive, routine)):
            routine.level = "vector"

    def block(self, body: list[Statement], place: Place) -> None:
        for statement in body:
            match statement:
                case Loop():
                    self.loop(statement, place)
                case Guard():
                    self.block(statement.then + statement.otherwise, place)
                case While():
                    self.block(statement.body, place)
                case Outlined():
                    self.routine(statement, place)

    def may_be_parallel(self, construct: Construct) -> bool:
        """Several loops may share the gangs if they meet only in equal iterations."""
        return (
            all(map(self.is_independent, construct.body))
            and not has_reference(construct)
            and id(construct) not in self.trace.ordered
            and reductions_in(construct.body) is not None
        )

    def parallel(self, construct: Construct) -> None:
        drawer = self.drawer
        construct.kind, construct.reductions = (
            "parallel",
            reductions_in(construct.body) or [],
        )
        is_static = len(construct.body) > 1 or drawer.chance(0.05)
        place = Place(
            "parallel", static=drawer.any_of(["1", "1", "2", "5"]) * is_static
        )
        for level in LEVELS:
            if drawer.chance(0.1) or (is_static and level == "gang"):
                construct.sizes[level] = drawer.any_of(SIZES[level])
        for loop in construct.body:
            assert isinstance(loop, Loop)
            self.loop(loop, place, ["gang"] if is_static else self.levels(place))

    def construct(self, construct: Construct) -> None:
        drawer = self.drawer
        results = [
            each for each in drawer.program.results if each in written(construct)
        ]
        has_loop = any(isinstance(each, Loop) for each in construct.body)
        if self.may_be_parallel(construct) and drawer.chance(
            0.55 / len(construct.body) ** 2
        ):
            self.parallel(construct)
        elif not has_reference(construct) and drawer.chance(
            0.15 * drawer.noise if has_loop else 0.7
        ):
            construct.kind = "serial"
            self.block(construct.body, Place("serial", ()))
        else:
            self.block(construct.body, Place("kernels"))
        if construct.kind != "kernels":
            reduced = [scalar for _, scalar in construct.reductions]
            copied = [each for each in results if each not in reduced]
            construct.clauses.others += [f"copy({each.name})" for each in copied]
        construct.combined = len(construct.body) == 1 and drawer.chance(0.7)
