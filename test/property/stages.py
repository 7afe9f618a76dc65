"""Draws the stages of a time step: the kernels that real codes call in turn."""

import itertools
from random import Random

from grids import at, total
from model import (
    Accumulate,
    Affine,
    Array,
    Assign,
    Binary,
    Construct,
    Element,
    Expression,
    Guard,
    Loop,
    Scalar,
    Statement,
    Swap,
    index,
    modulo,
    parts_of,
    plus,
)
from sequences import SequenceDrawer, extend

# Statements that nothing may come between. A stage is a list of them.
Group = list[Statement]
# The share of the points that other tidy programs have.
SMALLER = 0.12


class StageDrawer(SequenceDrawer):
    swapping = 0.4

    def __init__(self, random: Random, name: str, scale: float) -> None:
        self.halo = random.choice([1, 1, 2])
        super().__init__(random, name, SMALLER * scale)
        self.axes = range(len(self.extents))
        self.queued = self.chance(0.15)
        # Only `parallel` takes a scalar's value before the host moves on.
        if self.queued or self.chance(0.4):
            self.constructs = ["parallel"]
        # The variables that hold how much of each extent the loops use.
        self.sizes: dict[int, Scalar] = {}
        if self.chance(0.75):
            self.sizes = {a: Scalar(self.new_name("z")) for a in self.extents}
        self.mask = self.array(*self.extents, kind="int")
        self.intermediates: list[Array] = []
        # Reductions that are read where they are made, and so may be local.
        self.totals: list[Scalar] = []

    def array_of_fluxes(self) -> Array:
        if self.intermediates and self.chance(0.2):
            return self.random.choice(self.intermediates)
        self.intermediates.append(self.array(*self.extents))
        return self.intermediates[-1]

    def extent(self, extent: int) -> Affine:
        if extent in self.sizes:
            return index(self.sizes[extent].name)
        return super().extent(extent)

    def end(self, axis: int, inward: int) -> Affine:
        return self.extent(self.extents[axis]).plus(-1 - inward)

    def shift(self, axis: int, by: int) -> tuple[int, ...]:
        return tuple(by * (k == axis) for k in self.axes)

    def here(self, array: Array, shifts: tuple[int, ...] = ()) -> Element:
        return at(array, self.indices, shifts)

    def changing(self) -> Expression:
        """A scalar that differs from step to step."""
        return self.seen if self.chance(0.4) else index("s")

    def kernel_over(self, loops: list[Loop], body: list[Statement]) -> Construct:
        if not loops:
            return Construct("serial", body)
        construct = self.spread(loops, body)
        is_bare = not any(loop.directive for loop in loops)
        in_order = [loop.index for loop in loops] == sorted(a.index for a in loops)
        if is_bare and in_order and len(body) == 1 and self.chance(0.6):
            store = body[0]
            if isinstance(store, Assign) and isinstance(store.value, Element):
                for loop in loops:
                    loop.form = "array"
        return construct

    def interior(self, body: list[Statement], margin: int = -1) -> Construct:
        margin = self.halo if margin < 0 else margin
        # A few loops cover less than their neighbours, and leave old values.
        return self.kernel_over(
            self.loops(self.extents, margin + self.chance(0.06)), body
        )

    def measured(self, body: list[Statement], value: Expression) -> Group:
        """A kernel that also reduces, and the host's use of that."""
        result = self.new_total()
        self.totals.append(result)
        kernel = self.interior([*body, self.reduction(result, value)])
        return [Assign(result, Affine(0)), kernel, self.observe(result)]

    def update(self, target: Array, terms: list[Expression], reduces: bool) -> Group:
        if self.chance(0.25):
            terms = [*terms, self.changing()]
        own = self.here(target)
        body: list[Statement] = [Assign(own, modulo(total(terms)))]
        if self.chance(0.25):
            otherwise: list[Statement] = [Assign(own, Affine(7))] * self.chance(0.5)
            body = [Guard(self.here(self.mask), Affine(800), body, otherwise)]
        return self.measured(body, own) if reduces else [self.interior(body)]

    def around(self, source: Array) -> Expression:
        if len(self.axes) == 2 and self.chance(0.25):
            return self.neighbours(source, [*itertools.product([-1, 0, 1], repeat=2)])
        return self.star(source, self.random.randint(1, self.halo))

    def relax(self, new: Array, old: Array, reduces: bool = False) -> list[Group]:
        terms = [self.around(old)]
        if self.chance(0.3):
            # A leapfrog reads the level that it replaces.
            terms.append(self.weighted(self.here(new)))
        if self.chance(0.4):
            other = self.random.choice([a for a in self.fields if a != new])
            terms.append(self.around(other) if self.chance(0.5) else self.here(other))
        return [self.update(new, terms, reduces)]

    def hand_over(self, old: Array, new: Array) -> list[Group]:
        """Makes the new values the old ones."""
        if self.layout == "swapped":
            return [[Swap(old, new)]]
        if self.chance(0.5):
            return self.relax(old, new)
        copy = Assign(self.here(old), self.here(new))
        return [[self.interior([copy], self.random.choice([0, self.halo]))]]

    def taps(self, source: Array, target: Array, axis: int) -> Construct:
        """Sums a line of neighbours in an inner loop."""
        partial = self.temporary()
        subscripts = [*self.here(source).subscripts]
        subscripts[axis] = Affine(0, ((1, self.indices[axis]), (1, "l")))
        add = Accumulate(partial, "+", Element(source, tuple(subscripts)))
        line = Loop("l", Affine(-self.halo), self.number(self.halo), body=[add])
        store = Assign(self.here(target), modulo(partial))
        kernel = self.interior([Assign(partial, Affine(0)), line, store])
        parts_of(Loop, kernel)[-2].variables.append(partial)
        return kernel

    def conserve(self, field: Array) -> list[Group]:
        """Fluxes through the faces of each cell, and then their differences."""
        groups: list[Group] = []
        source = self.random.choice([field, field, *self.fields])
        if self.chance(0.4):
            primitive = self.array_of_fluxes()
            value = modulo(total([self.weighted(self.here(source)), self.changing()]))
            groups.append([self.interior([Assign(self.here(primitive), value)], 0)])
            source = primitive
        terms: list[Expression] = [self.here(field)]
        for axis in self.random.sample(
            self.axes, self.random.randint(1, len(self.axes))
        ):
            while (flux := self.array_of_fluxes()) == source:
                pass
            if self.chance(0.15):
                groups.append([self.taps(source, flux, axis)])
            else:
                sides = [self.shift(axis, a) for a in range(-self.halo, self.halo)]
                loops = self.loops(self.extents, self.halo)
                along = next(a for a in loops if a.index == self.indices[axis])
                along.last = self.end(axis, self.halo - self.chance(0.9))
                store = Assign(self.here(flux), modulo(self.neighbours(source, sides)))
                groups.append([self.kernel_over(loops, [store])])
            if self.chance(0.1):
                groups += self.faces(flux)
            terms += [
                self.weighted(self.here(flux, self.shift(axis, a))) for a in (0, 1)
            ]
        return [*groups, self.update(field, terms, self.chance(0.15))]

    def faces(self, array: Array) -> list[Group]:
        """Fills the halo. Faces that span the halo too depend on the earlier ones."""
        rule = self.random.choice(["periodic", "periodic", "mirror", "driven"])
        margin = self.random.choice([0, self.halo])
        joins, is_paired = self.chance(0.6), self.chance(0.4)
        kernels: list[Statement] = []
        for axis in self.random.sample(
            self.axes, min(len(self.axes), 2 + self.chance(0.5))
        ):
            low, high = Affine(self.halo), self.end(axis, self.halo)
            stores: list[Statement] = []
            for edge, near, far in [
                (low.plus(-1), low, high),
                (high.plus(1), high, low),
            ]:
                target, source = ([*self.here(array).subscripts] for _ in range(2))
                target[axis], source[axis] = edge, far if rule == "periodic" else near
                value: Expression = Element(array, tuple(source))
                if rule == "driven":
                    value = modulo(total([value, self.changing()]))
                stores.append(Assign(Element(array, tuple(target)), value))
            for body in [stores] if is_paired else [[each] for each in stores]:
                loops = self.loops(self.extents, margin)
                loops = [a for a in loops if a.index != self.indices[axis]]
                extend(kernels, [self.kernel_over(loops, body)], joins)
        return [[each] for each in kernels]

    def survey(self) -> list[Group]:
        """A reduction that later kernels may depend on, as on a stable time step."""
        return [self.measured([], self.here(self.random.choice(self.fields)))]

    def small_kernels(self) -> list[Group]:
        """Each reads what other lanes of the one before it wrote."""
        count = self.random.choice([1, 3, 20, 33, 70, 300])
        tables = [self.array(count) for _ in range(self.random.randint(2, 3))]
        field, repeats = self.random.choice(self.fields), self.chance(0.4)
        cell = Element(field, (Affine(self.halo),) * len(self.axes))
        last = super().extent(count).plus(-1)
        kernels: list[Statement] = []
        for turn in range(self.random.randint(2, 4)):
            target, source = (tables[(turn + k) % len(tables)] for k in (1, 0))
            place = self.random.choice(
                [index("i"), Affine(0), Affine(count - 1, ((-1, "i"),))]
            )
            terms = [at(target, "i"), self.weighted(Element(source, (place,)))]
            terms.append(
                index("l") if repeats and self.chance(0.5) else self.changing()
            )
            terms += [cell] * self.chance(0.3)
            store = Assign(at(target, "i"), modulo(total(terms)))
            kernels.append(self.kernel_over([Loop("i", Affine(0), last)], [store]))
        if self.chance(0.5):
            source_term = total([cell, Element(tables[0], (Affine(count - 1),))])
            kernels.append(Construct("serial", [Assign(cell, modulo(source_term))]))
        if repeats:
            trips = self.number(self.random.randint(2, 6))
            return [[Loop("l", Affine(1), trips, body=kernels)]]
        return [[each] for each in kernels]

    def front(self, array: Array, is_backward: bool) -> list[Group]:
        """A sequential loop over planes or hyperplanes, in which each point needs
        those that the last iteration set."""
        step, last = -1 if is_backward else 1, self.axes[-1]
        first: Affine = Affine(self.halo)
        place = [*self.here(array).subscripts]
        loops = [
            self.loop(*a, self.halo) for a in zip("ijk", self.extents, strict=False)
        ]
        is_diagonal = last > 0 and self.chance(0.6)
        if is_diagonal:
            ends = [self.end(axis, self.halo) for axis in self.axes]
            first = Affine(self.halo * len(ends))
            end = Affine(
                sum(a.constant for a in ends), sum((a.terms for a in ends), ())
            )
            place[last] = Affine(0, ((1, "l"), *((-1, a) for a in self.indices[:last])))
            shifts = [self.shift(axis, -step) for axis in self.axes]
            shifts += [self.shift(last, step)] * self.chance(0.5)
            loops.pop()
        else:
            end, place[0] = self.end(0, self.halo), index("l")
            shifts = [(-step, *self.shift(last, a)[1:]) for a in (-1, 0, 1)]
            loops.pop(0)

        def moved(by: tuple[int, ...]) -> Element:
            return Element(array, tuple(map(plus, place, by)))

        own = Element(array, tuple(place))
        terms = [own, *(self.weighted(moved(each)) for each in shifts)]
        body: list[Statement] = [Assign(own, modulo(total(terms)))]
        if is_diagonal and last == 1 and self.chance(0.6):
            lowest = Binary("-", index("l"), ends[1])
            loops[0].first = Binary("max", Affine(self.halo), lowest)
            loops[0].last = Binary("min", ends[0], index("l", -self.halo))
        elif is_diagonal:
            body = [Guard(place[last], ends[last], body, relation="<=")]
            body = [Guard(place[last], Affine(self.halo), body, relation=">=")]
        kernel = self.kernel_over(loops, body)
        bounds = (end, first) if is_backward else (first, end)
        sweep = Loop("l", *bounds, step, body=[kernel])
        if kernel.kind != "kernels" or self.chance(0.5):
            return [[sweep]]
        sweep.body, kernel.body, kernel.combined = kernel.body, [sweep], False
        return [[kernel]]
