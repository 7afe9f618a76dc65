"""Prints programs as C++: with containers, in members, templates and lambdas."""

import math
from dataclasses import replace

from model import (
    Accumulate,
    Array,
    Binary,
    Clauses,
    Element,
    Expression,
    Outlined,
    Point,
    Program,
    Section,
    Swap,
    parts_of,
    type_of,
)
from print_c import CPrinter, braced
from printer import extents


class CxxPrinter(CPrinter):
    suffix = "cpp"
    headers = ("harness.h", "containers.h")

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        super().__init__(program, accelerated, style)
        self.form = self.style.choice(["function", "member", "template", "lambda"])
        self.uses_vectors = self.style.random() < 0.6 and not program.aliases
        self.has_nans = any(each.nans for each in parts_of(Accumulate, program.body))

    def is_unwrapped(self) -> bool:
        """Another file's routine would follow the host's pointer in a container."""
        return bool(self.inside and self.inside.in_other_file)

    def is_vector(self, array: Array) -> bool:
        wraps = self.uses_vectors and not self.is_unwrapped()
        return wraps and array.layout in ("linear", "swapped")

    def is_view(self, array: Array) -> bool:
        return array.layout == "variable" and not self.is_unwrapped()

    def may_use_device(self, array: Array) -> bool:
        is_member = self.form == "member" and not self.inside
        return not (self.is_vector(array) or self.is_view(array) or is_member)

    def is_flat(self, array: Array) -> bool:
        return array.layout == "variable" or super().is_flat(array)

    def actual(self, routine: Outlined, array: Array) -> str:
        name = super().actual(routine, array)
        if routine.in_other_file and self.is_view(array):
            return f"{name}.data"
        return name + ".data()" * (routine.in_other_file and self.is_vector(array))

    def is_reference(self, array: Array) -> bool:
        return array.layout == "pointer" and not array.extents

    def local_pointer(self, point: Point) -> str:
        pointer = point.pointer
        if self.is_reference(pointer):
            return f"{pointer.type} &{pointer.name} = *{self.address(point)};"
        return super().local_pointer(point)

    def extreme(self, op: str, left: Expression, right: Expression) -> str:
        if self.has_nans:
            return super().extreme(op, left, right)
        kind = type_of(Binary("+", left, right))
        return f"std::{op}<{kind}>({self.expression(left)}, {self.expression(right)})"

    def element(self, element: Element) -> str:
        if self.is_reference(element.array):
            return element.array.name
        if not self.is_view(element.array):
            return super().element(element)
        subscripts = ", ".join(map(self.expression, element.subscripts))
        return f"{element.array.name}({subscripts})"

    def section(self, section: Section) -> str:
        array = section.array
        if array.layout == "variable":
            name = array.name + ".data" * self.is_view(array)
            flat = replace(array, name=name, layout="linear")
            section = replace(section, array=flat)
        return super().section(section)

    def clauses(self, clauses: Clauses) -> list[str]:
        # `this` is never mapped.
        refused = "default(present)" if self.form == "member" else ""
        return [word for word in super().clauses(clauses) if word != refused]

    def swap(self, statement: Swap) -> list[str]:
        left, right = map(self.array_name, (statement.left, statement.right))
        return [f"std::swap({left}, {right});"]

    def parameter(self, array: Array) -> str:
        if self.is_vector(array):
            return f"std::vector<{array.type}> &{array.name}"
        if self.is_view(array):
            return f"View<{array.type}> {array.name}"
        return super().parameter(array)

    def procedure(self, parameters: list[str], body: list[str]) -> list[str]:
        if self.form == "member":
            members = [f"{parameter};" for parameter in parameters]
            members += braced(f"{self.attributes}void run()", body)
            return braced(f"struct {self.name}", members, "};")
        if self.form == "lambda":
            body = braced(f"[&]() {self.attributes}", body, "}();")
        if self.form != "template":
            return super().procedure(parameters, body)
        parameters = [*parameters[:-1], "Results results"]
        return ["template <typename Results>", *super().procedure(parameters, body)]

    def argument(self, array: Array) -> str:
        pointer = f"({array.type} *){self.memory(array)}"
        if self.is_vector(array):
            return f"Borrowed({pointer}, {math.prod(array.extents)}).get()"
        if array.layout == "variable":
            sizes = ", ".join(extents(replace(array, extent_names=())))
            return f"View<{array.type}>{{{pointer}, {{{sizes}}}}}"
        return pointer

    def call(self, arguments: list[str]) -> list[str]:
        listed = ", ".join(arguments)
        use = f"{{{listed}}}.run();" if self.form == "member" else f"({listed});"
        name = self.program.name
        return self.guard(
            "accelerated", [f"  {name}_accelerated{use}"], [f"  {name}_serial{use}"]
        )
