"""Draws sequences of constructs on the same arrays, with host code between them.

The arrays stay on the device, so the host updates what it reads or writes.
"""

from random import Random

from data import map_data
from grids import at, total
from model import (
    Affine,
    Array,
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
    # The share of kernels that reduce.
    reducing = 0.35
    # The share of programs whose arrays can be swapped.
    swapping = 0.25
    halo = 1

    def __init__(self, random: Random, name: str, scale: float) -> None:
        super().__init__(random, name, scale)
        if self.chance(self.swapping):
            self.layout = "swapped"
        self.extents = self.grid(random.choice([1, 2, 2, 3]), self.halo)
        self.indices = "ijk"[: len(self.extents)]
        self.fields = [self.array(*self.extents) for _ in range(random.randint(2, 4))]
        # What the host has seen so far, which later kernels may depend on.
        self.seen = self.new_result(1, "int")
        self.margin = random.randint(0, 1)

    def observe(self, value: Expression) -> Statement:
        return Assign(
            self.seen, modulo(total([self.weighted(self.seen), modulo(value)]))
        )

    def kernel(
        self, work: str = "", pair: list[Array] | None = None
    ) -> list[Statement]:
        """Sets the first of the pair from the second."""
        target, source = pair or self.random.sample(self.fields, 2)
        own, other = at(target, self.indices), at(source, self.indices)
        margin = self.margin if self.chance(0.85) else 1 - self.margin
        kind = ""
        value: Expression
        match work or self.random.choice(
            ["stencil", "stencil", "copy", "add", "add", "scale"]
        ):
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
        if (pair and work == "copy") or not self.chance(self.reducing):
            return [self.spread(loops, body, kind=kind)]
        result = self.new_total()
        body = [
            *body[: bool(pair) or self.chance(0.7)],
            self.reduction(result, total([own, other])),
        ]
        steps: list[Statement] = [self.spread(loops, body, kind=kind)]
        if self.chance(0.7) or self.scale > 1:
            steps.insert(0, Assign(result, Affine(0)))
        if self.chance(0.7):
            steps.append(self.observe(result))
        return steps

    def visit(self, array: Array) -> list[Statement]:
        """The host reads a line of elements, and may change one."""
        point = [self.random.randrange(extent) for extent in self.extents]
        ranges = []
        for place, extent in zip(point, self.extents, strict=True):
            first = self.random.choice([0, place, self.random.randint(0, place)])
            end = self.random.choice([extent, place + 1])
            ranges.append((first, end - first))
        section = Section(array, ranges if self.chance(0.6) else [])
        element = Element(array, tuple(map(Affine, point)))
        first, count = ranges[0] if section.ranges else (0, self.extents[0])
        read = self.observe(Element(array, (index("i"), *element.subscripts[1:])))
        steps: list[Statement] = [
            Standalone("update", Clauses({"self": [section]})),
            Loop("i", Affine(first), Affine(first + count - 1), body=[read]),
        ]
        if self.chance(0.4):
            steps.append(Assign(element, self.seen))
            steps.append(Standalone("update", Clauses({"device": [section]})))
        return steps

    def sometimes(self, steps: list[Statement]) -> Statement:
        period = self.random.randint(2, 7)
        turn = modulo(index("s", self.random.randrange(period)), period)
        return Guard(turn, Affine(1), steps)

    def repeat(self, body: list[Statement], counts: list[int]) -> Program:
        if self.chance(0.15):
            body.append(Guard(self.seen, Affine(150), [Leave()]))
        count = self.number(self.random.choice(counts))
        return map_data(self, [Loop("s", Affine(1), count, body=body)])

    def sequence(self) -> Program:
        body: list[Statement] = []
        late: list[Statement] = []
        for _ in range(self.random.choice([2, 2, 2, 3, 3, 4])):
            steps = self.kernel()
            # The host may read a result only some constructs later.
            if isinstance(steps[-1], Assign) and self.chance(0.4):
                late.append(steps.pop())
            elif late and self.chance(0.6):
                steps.append(late.pop())
            extend(body, steps, self.chance(0.5))
            if self.chance(0.3):
                visit = self.visit(self.random.choice(self.fields))
                body += [self.sometimes(visit)] if self.chance(0.4) else visit
        if self.layout == "swapped":
            body.append(Swap(*self.random.sample(self.fields, 2)))
        return self.repeat(body + late, [1, 2, 3, 5, 9, 14])

    def neighbouring(self) -> Program:
        """Loops to fuse, and now and then one that must stay apart."""
        self.reducing = 0.15
        self.constructs = [self.random.choice(["parallel", "parallel", "kernels"])]
        works = self.random.choices(
            ["add", "scale", "copy", "stencil"],
            [4, 3 * (self.constructs == ["parallel"]), 1, 1],
            k=self.random.choice([2, 2, 3, 5]),
        )
        if "stencil" in works:
            self.margin = 1
        elif self.layout == "linear" and self.chance(0.3):
            self.program.aliases[self.fields[0]] = self.fields[1]
        body: list[Statement] = []
        for work in works:
            extend(body, self.kernel(work), self.chance(0.5))
            if self.chance(0.2):
                body.append(self.observe(index("s")))
        return self.repeat(body, [1, 3])

    def jacobi(self) -> Program:
        """A stencil and the copy back, with other work now and then."""
        old, new, *_ = self.fields
        self.margin = 1
        body = self.kernel("stencil", [new, old])
        extend(body, self.kernel("copy", [old, new]), self.chance(0.3))
        for _ in range(self.random.choice([0, 1, 1, 2])):
            visit = self.visit(self.random.choice([old, new]))
            other = self.sometimes(visit if self.chance(0.6) else self.kernel())
            body.insert(self.random.choice([0, 1, len(body), len(body)]), other)
        return self.repeat(body, [4, 5, 8, 13, 16])

    def download(self) -> Program:
        """A kernel, and at once the update of what it wrote."""
        pair = self.fields[:2]
        steps = self.kernel(self.random.choice(["copy", "add", "stencil"]), pair)
        return self.repeat(steps + self.visit(pair[0]), [3, 4, 6])


class CycleDrawer(SequenceDrawer):
    reducing = 0.04

    def __init__(self, random: Random, name: str, scale: float) -> None:
        super().__init__(random, name, 0.03)

    def cycle(self) -> Program:
        """Enough small kernels in a row that a GPU replays them as graphs."""
        body: list[Statement] = []
        for _ in range(self.random.randint(2, 4)):
            body += self.kernel()
        if self.chance(0.5):
            visit = self.visit(self.random.choice(self.fields))
            body.append(Guard(modulo(index("s"), 53), Affine(1), visit))
        if self.layout == "swapped":
            body.append(Swap(*self.random.sample(self.fields, 2)))
        return self.repeat(body, [61, 75, 110])


def extend(body: list[Statement], steps: list[Statement], may_join: bool) -> None:
    """May move the first step's nest into a `kernels` construct before it."""
    match body[-1:], steps[0]:
        case [Construct("kernels") as last], Construct("kernels") as first if may_join:
            last.body += first.body
            last.combined = False
            body += steps[1:]
        case _:
            body += steps
