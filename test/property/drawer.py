"""What every kind of program is drawn with."""

from dataclasses import replace
from random import Random

from model import Affine, Array, Layout, Program, Scalar, Type, index


class Drawer:
    def __init__(self, random: Random, name: str, scale: float) -> None:
        self.random = random
        self.program = Program(name)
        # Multiplies the number of points.
        self.scale = scale
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def number(self, value: int) -> Affine:
        """The value as a constant, or hidden in a parameter."""
        if self.chance(0.35):
            return Affine(value)
        offset = self.random.choice([0, 0, -1, -2, 1])
        name = f"n{len(self.program.parameters)}"
        self.program.parameters[name] = value - offset
        return index(name, offset)

    def extent_name(self, extent: int) -> str:
        self.program.parameters[f"m{extent}"] = extent
        return f"m{extent}"

    def draw_layout(self) -> Layout:
        return self.random.choice(["linear", "linear", "variable", "static"])

    def add_array(self, array: Array) -> Array:
        if array.layout != "static":
            names = tuple(map(self.extent_name, array.extents))
            array = replace(array, extent_names=names)
        self.program.arrays.append(array)
        return array

    def new_result(self, start: int, kind: Type = "long") -> Scalar:
        scalar = Scalar(self.new_name("r"), kind)
        self.program.results[scalar] = start
        return scalar
