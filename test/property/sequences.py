"""Draws sequences of constructs on the same arrays, with host code between them.

The arrays stay on the device, so the host updates what it reads or writes.
"""

from random import Random

from data import map_data
from grids import at, total
from model import (
    Affine,
    Assign,
    Binary,
    Clauses,
    Construct,
    Element,
    Expression,
    Guard,
    Leave,
    Loop,
    Program,
    Section,
    Standalone,
    Statement,
    Swap,
    index,
    modulo,
)
from patterns import PatternDrawer


class SequenceDrawer(PatternDrawer):
    def __init__(self, random: Random, name: str, scale: int) -> None:
        super().__init__(random, name, scale)
        if self.chance(0.25):
            self.layout = "swapped"
        self.extents = self.grid(random.choice([1, 2, 2, 3]), 1)
        self.indices = "ijk"[: len(self.extents)]
        self.fields = [self.array(*self.extents) for _ in range(random.randint(2, 4))]
        # What the host has seen so far, which later kernels may depend on.
        self.seen = self.new_result(1, "int")
        self.margin = random.randint(0, 1)

    def observe(self, value: Expression) -> Statement:
        return Assign(
            self.seen, modulo(total([self.weighted(self.seen), modulo(value)]))
        )

    def kernel(self) -> list[Statement]:
        target, source = self.random.sample(self.fields, 2)
        own, other = at(target, self.indices), at(source, self.indices)
        margin = self.margin if self.chance(0.8) else 1 - self.margin
        kind = ""
        value: Expression
        match self.random.choice(["stencil", "stencil", "copy", "add", "add", "scale"]):
            case "stencil":
                value, margin = modulo(self.star(source, 1)), 1
            case "copy":
                value = other
            case "add":
                value = modulo(total([own, self.weighted(other)]))
            case _:
                # Only `parallel` takes a scalar's value before the host moves on.
                factor = self.seen if self.chance(0.6) else index("s")
                value, kind = (
                    modulo(total([Binary("*", factor, other), own])),
                    "parallel",
                )
        body: list[Statement] = [Assign(own, value)]
        loops = self.loops(self.extents, margin)
        if not self.chance(0.35):
            return [self.spread(loops, body, kind=kind)]
        result = self.new_total()
        body = [*body[: self.chance(0.7)], self.reduction(result, total([own, other]))]
        steps: list[Statement] = [self.spread(loops, body, kind=kind)]
        if self.chance(0.7) or self.scale > 1:
            steps.insert(0, Assign(result, Affine(0)))
        if self.chance(0.7):
            steps.append(self.observe(result))
        return steps

    def visit(self) -> list[Statement]:
        """The host reads an element, and may change it."""
        array = self.random.choice(self.fields)
        point = [self.random.randrange(extent) for extent in self.extents]
        ranges = []
        for place, extent in zip(point, self.extents, strict=True):
            first = self.random.choice([0, place, self.random.randint(0, place)])
            end = self.random.choice([extent, place + 1])
            ranges.append((first, end - first))
        section = Section(array, ranges if self.chance(0.6) else [])
        element = Element(array, tuple(map(Affine, point)))
        steps = [
            Standalone("update", Clauses({"self": [section]})),
            self.observe(element),
        ]
        if self.chance(0.4):
            steps.append(Assign(element, self.seen))
            steps.append(Standalone("update", Clauses({"device": [section]})))
        return steps

    def sequence(self) -> Program:
        body: list[Statement] = []
        for _ in range(self.random.choice([2, 2, 2, 3, 3, 4])):
            steps = self.kernel()
            if not (body and self.chance(0.5) and joined(body[-1], steps[0])):
                body.append(steps[0])
            body += steps[1:]
            if self.chance(0.3):
                visit = self.visit()
                sometimes = Guard(modulo(index("s"), 3), Affine(1), visit)
                body += [sometimes] if self.chance(0.4) else visit
        if self.layout == "swapped":
            body.append(Swap(*self.random.sample(self.fields, 2)))
        if self.chance(0.15):
            body.append(Guard(self.seen, Affine(150), [Leave()]))
        steps_taken = self.number(self.random.choice([1, 2, 3, 5, 9, 14]))
        return map_data(self, [Loop("s", Affine(1), steps_taken, body=body)])


def joined(first: Statement, second: Statement) -> bool:
    """Moves the second's nest into the first, if both are `kernels` constructs."""
    if not (isinstance(first, Construct) and isinstance(second, Construct)):
        return False
    if not first.kind == second.kind == "kernels":
        return False
    first.body += second.body
    first.combined = False
    return True
