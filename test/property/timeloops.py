"""Draws whole time loops, whose stages are routines in two files.

Other code interrupts the stages at random places. A program runs its loop in
several rounds, each with other sizes, another number of steps and other times for
the interruptions. So one compilation tests many sequences of launches.
"""

import math
from typing import Literal

from data import map_data
from grids import at
from model import (
    Affine,
    Array,
    Assign,
    Binary,
    Call,
    Construct,
    Element,
    Expression,
    Fault,
    Guard,
    Leave,
    Loop,
    Outlined,
    Program,
    Routine,
    Scalar,
    Service,
    Statement,
    Swap,
    index,
    modulo,
    parts,
    parts_of,
    used,
    written,
)
from stages import Group, StageDrawer

# Each is drawn by the method of its name.
TIME_LOOPS = ["relaxation", "fluxes", "halos", "chain", "wavefront", "application"]
MOST_STEPS = 40
# As services.c numbers them.
Means = Literal["api", "cuda", "kept", "mpi"]
MEANS: list[Means] = ["api", "cuda", "kept", "mpi"]


def ask(name: str, *arguments: Expression) -> Call:
    """Calls a function of the harness."""
    return Call(Routine(name, [], [Scalar("result")], []), arguments)


def first_of(array: Array) -> Element:
    return Element(array, (Affine(0),) * len(array.extents))


def bytes_of(array: Array, count: int = 0) -> Affine:
    size = 8 if array.type in ("double", "long") else 4
    return Affine(size * (count or math.prod(array.extents)))


class TimeLoopDrawer(StageDrawer):
    # The statements that begin a round, and those that follow the mapping of its data.
    choices: list[Statement]
    preparations: list[Statement]

    def choose(self, low: int, high: int, scalar: Scalar | None = None) -> Affine:
        """A number that each round draws anew."""
        scalar = scalar or Scalar(self.new_name("z"))
        self.program.variables.append(scalar)
        limits = map(Affine, (self.random.randrange(10**6), low, high))
        self.choices.append(Assign(scalar, ask("drawn", index("q"), *limits)))
        return index(scalar.name)

    def at_times(self, steps: list[Statement]) -> Group:
        """In some rounds the steps never run, and in a few programs they always do."""
        if self.chance(0.1):
            return steps
        if self.chance(0.5):
            return [Guard(index("s"), self.choose(1, 60), steps, relation="==")]
        turn = Binary("%", index("s", self.random.randrange(9)), self.choose(2, 45))
        return [Guard(turn, Affine(1), steps)]

    def exchange(self) -> list[Statement]:
        """A library copies the start of an array to the end of one, or to the host."""
        source, target = (
            self.random.choice(self.fields + self.intermediates) for _ in range(2)
        )
        means = self.random.choice(MEANS)
        count = self.random.randint(1, min(self.extents[-1] // 2, 50))
        rest = [Affine(extent - 1 - self.halo) for extent in self.extents[:-1]]
        to = Element(target, (*rest, Affine(self.extents[-1] - count)))
        middle = [Affine(self.halo)] * (len(self.extents) - 1)
        start = Element(source, (*middle, Affine(0)))
        arrays, after = [source, target], []
        if means != "api" and self.chance(0.5):
            buffer = Array(self.new_name("w"), "private", (count,), type=self.type)
            self.program.variables.append(buffer)
            to, arrays = first_of(buffer), [source]
            after = [Service("digest", (to, bytes_of(buffer)))]
        if means == "kept" and not self.preparations:
            # Swaps may give any array either name.
            self.preparations += [
                Service("keep", (first_of(a), bytes_of(a))) for a in self.program.arrays
            ]
        lent = arrays if means != "kept" and self.chance(0.6) else []
        arguments = start, bytes_of(source, count), Affine(MEANS.index(means))
        return [Service("exchange", arguments, to, lent), *after]

    def interruption(self) -> Group:
        arrays = [*self.fields, *self.intermediates, self.mask]
        kinds = ["visit", "visit", "exchange", "exchange", "note", "survey", "kernel"]
        match self.random.choice([*kinds, "leave"]):
            case "visit":
                return self.at_times(self.visit(self.random.choice(arrays)))
            case "exchange":
                return self.at_times(self.exchange())
            case "note":
                return self.at_times([Service("note", (self.seen,))])
            case "survey":
                return self.at_times(self.survey()[0])
            case "kernel":
                source = self.random.choice(arrays)
                target = self.random.choice([a for a in self.fields if a != source])
                return self.at_times(self.update(target, [self.here(source)], False))
        return [Guard(index("s"), self.choose(1, 60), [Leave()], relation="==")]

    def plant_error(self, groups: list[Group]) -> None:
        """In the last round, a directive or a kernel ends the program."""
        when = Scalar(self.new_name("z"))
        step = self.choose(1, MOST_STEPS // 2, when)
        self.choices.append(Guard(index("q"), ask("rounds"), [Assign(when, Affine(0))]))
        stores = [
            loop.body
            for kernel in parts_of(Construct, groups)
            for loop in parts_of(Loop, kernel)[-1:]
            if not loop.form
        ]
        if stores and self.chance(0.5):
            fault = Guard(index("s"), step, [Fault()], relation="==")
            self.random.choice(stores).append(fault)
        else:
            absent = Array(self.new_name("w"), "private", (4,))
            self.program.variables.append(absent)
            self.insert(
                groups, [Guard(index("s"), step, [Fault(absent)], relation="==")]
            )
        self.insert(groups, [Service("note", (self.seen,))])

    def insert(self, groups: list[Group], group: Group) -> None:
        groups.insert(self.random.randint(0, len(groups)), group)

    def as_routine(self, body: list[Statement], is_apart: bool) -> list[Statement]:
        """Leaves the statements as they are if a routine cannot hold them."""
        own = [each for each in self.totals if each in used(body)]
        by_address = {a for a in written(body) if a in self.program.results} - {*own}
        if any(isinstance(part, Swap | Leave) for part in parts(body)):
            return body
        if by_address & used(parts_of(Construct, body)):
            return body
        for each in own:
            self.totals.remove(each)
            del self.program.results[each]
        if is_apart:
            for inner in parts_of(Outlined, body):
                inner.in_other_file = True
        return [Outlined(self.new_name("stage"), body, [*own], "", is_apart)]

    def outline(self, groups: list[Group], share: float, most: int) -> list[Group]:
        outlined: list[Group] = []
        while groups:
            count = self.random.randint(1, most)
            body = [each for group in groups[:count] for each in group]
            is_routine = self.chance(share)
            outlined.append(
                self.as_routine(body, self.chance(0.6)) if is_routine else body
            )
            groups = groups[count:]
        return outlined

    def time_loop(self, groups: list[Group], most_steps: int = MOST_STEPS) -> Program:
        self.choices, self.preparations = [], []
        for extent, size in self.sizes.items():
            least = min(extent, 2 * self.halo + 1)
            self.choose(max(least, extent // self.random.randint(1, 3)), extent, size)
        for _ in range(self.random.choice([0, 0, 1, 1, 2, 3])):
            self.insert(groups, self.interruption())
        if not self.queued and self.chance(0.06):
            self.plant_error(groups)
        steps = Loop("s", Affine(1), self.choose(most_steps // 8, most_steps))
        steps.body = [each for group in groups for each in group]
        discarded = tuple(a for a in self.intermediates if self.chance(0.5))
        program = map_data(self, [*self.preparations, steps], discarded, self.queued)

        # A wait that the queues need stays with the statement after it.
        ends = {id(group[-1]) for group in groups}
        groups = [[]]
        for statement in steps.body:
            groups[-1].append(statement)
            groups += [[]] * (id(statement) in ends)
        groups = self.outline(groups[:-1], self.random.choice([0, 0.7, 1, 1]), 3)
        steps.body = [a for group in self.outline(groups, 0.25, 6) for a in group]

        after: list[Statement] = [self.clearing(array) for array in discarded]
        after += [Service("digest", (first_of(a), bytes_of(a))) for a in program.arrays]
        after += [Service("note", (self.seen,)), Service("end_round", ())]
        body = [*self.choices, Service("note", (index("q"),)), *program.body, *after]
        program.body = [Loop("q", Affine(1), ask("rounds"), body=body)]
        return program

    def clearing(self, array: Array) -> Statement:
        """Only the serial twin's kernels have changed the host's copy."""
        statement: Statement = Assign(at(array, self.indices), modulo(index("q")))
        for name, extent in reversed([*zip(self.indices, self.extents, strict=True)]):
            statement = Loop(name, Affine(0), Affine(extent - 1), body=[statement])
        return statement

    def relaxing(self) -> list[Group]:
        pairs = [self.fields[k : k + 2] for k in range(0, len(self.fields) - 1, 2)]
        groups: list[Group] = []
        for old, new in pairs:
            before, after = self.random.choice([(0, 0), (0, 0), (1, 0), (0, 1)])
            groups += self.faces(old) if before else []
            groups += self.relax(new, old, self.chance(0.1))
            groups += self.faces(new) if after else []
        for old, new in pairs:
            groups += self.hand_over(old, new)
        if self.layout == "swapped" and len(self.fields) == 3 and self.chance(0.5):
            groups.append([Swap(*self.fields[1:])])
        return groups

    def conserving(self) -> list[Group]:
        field = self.random.choice(self.fields)
        groups = self.survey() if self.chance(0.3) else []
        groups += self.faces(field) if self.chance(0.4) else []
        return groups + self.conserve(field)

    def sweeping(self) -> list[Group]:
        field = self.random.choice(self.fields)
        directions = self.random.choice([[False], [True], [False, True]])
        return [group for each in directions for group in self.front(field, each)]

    def relaxation(self) -> Program:
        """Stencils on one or two fields, which can be blocked across steps."""
        return self.time_loop(self.relaxing())

    def fluxes(self) -> Program:
        groups = self.conserving()
        return self.time_loop(groups + (self.conserving() if self.chance(0.3) else []))

    def halos(self) -> Program:
        """Mostly the faces of several fields."""
        first, second, *_ = self.fields
        groups = self.relax(first, second) + self.faces(first) + self.faces(second)
        return self.time_loop(groups + self.relax(second, first))

    def chain(self) -> Program:
        return self.time_loop(self.small_kernels())

    def wavefront(self) -> Program:
        groups = self.relax(self.fields[0], self.fields[1]) if self.chance(0.5) else []
        return self.time_loop(groups + self.sweeping(), MOST_STEPS // 4)

    def application(self) -> Program:
        """Stages of any kinds."""
        stages = [self.relaxing, self.conserving, self.small_kernels, self.survey]
        chosen = self.random.sample([*stages, self.sweeping], 2)
        steps = MOST_STEPS // 4 if self.sweeping in chosen else MOST_STEPS
        return self.time_loop([group for each in chosen for group in each()], steps)
