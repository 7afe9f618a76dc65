"""Draws the memory of a mixed program, and the names that lead to it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Literal, TypeVar, get_args

from drawer import Drawer
from model import (
    Affine,
    Array,
    Assign,
    Element,
    Language,
    Layout,
    Point,
    Route,
    Scalar,
    Statement,
    Type,
    index,
)

Feature = Literal[
    "exits",
    "indices",
    "aliases",
    "bounds",
    "limits",
    "subscripts",
    "planes",
    "structs",
    "privates",
    "atomics",
    "routines",
    "sections",
    "nans",
    "steps",
    "fusion",
    "swaps",
]
FEATURES: tuple[Feature, ...] = get_args(Feature)
Choice = TypeVar("Choice")


class NameDrawer(Drawer):
    def __init__(
        self,
        random: Random,
        name: str,
        language: Language,
        features: set[Feature],
        noise: float,
    ) -> None:
        super().__init__(random, name, 1)
        self.language, self.features = language, features
        # Scales the chances of what no feature asks for. A program that is tidy but
        # for one thing gets the optimisations whose proofs that thing may break.
        self.noise = noise
        self.is_fortran = language == "f90"
        self.type: Type = self.pick({"int": 4, "double": 4, "long": 1, "float": 1})
        # Most outer loops have this many trips, and most inner ones `few`.
        self.trips = self.pick({random.randint(6, 70): 9, random.randint(130, 280): 1})
        self.few = random.randint(2, 7)
        self.has_constant_bounds = self.chance(0.5)
        # The names that kernels use: arrays, and single numbers in memory.
        self.arrays: list[Array] = []
        self.cells: list[Element] = []
        # Those of the cells that hold a number of trips.
        self.bounds: list[Element] = []
        # An array that holds a number of trips, and then a value for each.
        self.list: Array | None = None
        # What the host does before the data goes to the device, and after.
        self.prologue: list[Statement] = []
        self.epilogue: list[Statement] = []
        self.routes: list[Route] = ["rec"]
        # Whether the struct or the table that holds pointers is on the device.
        self.holder_is_mapped = False
        # Whether some step touches the device in a way that no queue would order.
        self.bypasses_queues = False
        self.draw_memory()

    def has(self, feature: Feature) -> bool:
        return feature in self.features

    def pick(self, weights: dict[Choice, float]) -> Choice:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def any_of(self, choices: Sequence[Choice]) -> Choice:
        return self.random.choice(choices)

    def parameter(self, value: int, kind: Type = "int") -> Scalar:
        name = f"n{len(self.program.parameters)}"
        self.program.parameters[name] = value
        self.program.types[name] = kind
        return Scalar(name, kind)

    def hidden(self, value: int) -> Affine:
        return index(self.parameter(value).name)

    def new_array(self, *extents: int, kind: Type | None = None) -> Array:
        layouts: dict[Layout, float] = {"linear": 3, "static": 2}
        if len(extents) > 1:
            layouts |= {"linear": 1, "variable": 2}
        name, layout = self.new_name("a"), self.pick(layouts)
        return self.add_array(Array(name, layout, extents, type=kind or self.type))

    def reached(self, array: Array) -> Array:
        """The array, by any of its routes."""
        if array.route != "rec":
            return array
        return replace(array, route=self.any_of(self.routes))

    def aim(self, pointer: Array, target: Array) -> Point:
        """Points at the target's start, a little past it, or at its far half."""
        length = pointer.extents[0] if pointer.extents else 1
        room = target.extents[0] - length
        if self.is_fortran and 1 < length <= room and self.chance(0.25):
            return Point(pointer, target, self.random.randint(0, 1), 2)
        offsets = [0, 0, 1, 1, 2, length] if length > 1 else range(self.trips)
        return Point(pointer, target, min(room, self.any_of(offsets)))

    def new_pointer(self, target: Array, *extents: int, route: Route = "") -> Array:
        slot = sum(each.pointer.route == "rows" for each in self.program.pointers)
        name = self.new_name("p")
        pointer = Array(name, "pointer", extents, (), self.type, route=route, slot=slot)
        self.program.pointers.append(self.aim(pointer, target))
        return pointer

    def sharers(self, array: Array) -> list[Array]:
        """The other names that at first lead into the same array."""
        targets = {point.pointer: point.target for point in self.program.pointers}
        home = targets.get(array, array)
        return [a for a in self.arrays if a != array and targets.get(a, a) == home]

    def new_member(self, *extents: int) -> Array:
        kind: Type = self.type if extents else "int"
        member = Array(self.new_name("f"), "member", extents, (), kind, route="rec")
        self.program.members.append(member)
        return member

    def draw_record(self, length: int, targets: list[Array]) -> None:
        routes: list[Route] = ["rec", "prec", "qrec", "outer.in"]
        form = self.pick(
            {"pointers": 5, "rows": 2, "arrays": 2 + 6 * self.has("sections")}
        )
        if form == "arrays":
            self.routes = [self.any_of(routes[:2])]
            self.arrays += [self.new_member(length) for _ in range(2)]
            return
        self.routes = self.random.sample(routes, self.random.randint(1, 4))
        self.holder_is_mapped = form == "rows" or self.chance(0.75)
        for target in targets[: self.random.randint(2, 3)]:
            route: Route = "rows" if form == "rows" else "rec"
            self.arrays.append(self.new_pointer(target, length, route=route))
            if self.chance(0.8):
                self.arrays.remove(target)
        if form == "pointers" and self.holder_is_mapped and self.chance(0.5):
            self.hold_trips(Element(self.new_member(), ()))

    def hold_trips(self, cell: Element) -> None:
        self.prologue.append(Assign(cell, Affine(self.trips)))
        self.cells.append(cell)
        self.bounds.append(cell)

    def draw_memory(self) -> None:
        trips, aliases = self.trips, self.has("aliases")
        lengths = {
            trips: 3,
            trips + 3: 2 * self.noise,
            2 * trips + 1: self.noise + aliases,
        }
        if self.has("indices") and not self.has("limits"):
            # Any 8-bit subscript fits.
            lengths[max(trips, 256) + 1] = 3
        if self.has("subscripts"):
            lengths[trips * self.few] = 3
        length = self.pick(lengths)
        size = 2 * length + 2 if aliases and self.chance(0.85) else length
        count = 4 if self.has("fusion") else self.random.randint(2, 3)
        plain = [self.new_array(size) for _ in range(count)]
        self.arrays += plain
        if self.has("structs"):
            self.draw_record(length, plain)
        if aliases:
            for _ in range(self.random.randint(1, 3)):
                target = self.any_of([plain[0], plain[0], *plain])
                self.arrays.append(self.new_pointer(target, length))
            if not self.has("limits") and self.chance(0.4):
                self.cells.append(Element(self.new_pointer(plain[0]), ()))
        if self.has("bounds"):
            self.list = self.new_array(length + 1, kind="int")
            holder = self.any_of(plain) if self.chance(0.2) else self.list
            self.hold_trips(Element(holder, (Affine(0),)))
        wide = self.has("planes") or (self.has("sections") and self.chance(0.5))
        for _ in range(
            self.random.randint(1, 2) if wide else self.chance(0.15 * self.noise)
        ):
            shape = self.any_of(
                [(self.few, trips), (self.few, trips), (trips, self.few)]
            )
            self.arrays += [self.new_array(*shape)] * 2
