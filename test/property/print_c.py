"""Prints programs as one C file that compares each with its serial twin."""

import math
from pathlib import Path

from model import (
    INDICES,
    Accumulate,
    Affine,
    Array,
    Atomic,
    Call,
    Cast,
    Element,
    Expression,
    InverseRoot,
    Loop,
    Program,
    Routine,
    Scalar,
    Section,
    Swap,
    plus,
    type_of,
)
from printer import Printer, affine, extents, heading, indented

HERE = Path(__file__).resolve().parent


def braced(head: str, body: list[str], end: str = "}") -> list[str]:
    return [f"{head} {{".lstrip(), *indented(body), end]


class CPrinter(Printer):
    sentinel = "#pragma acc"
    line_end = ";"
    leave = ("break;", "continue;")
    preludes: tuple[str, ...] = ("twins.h",)

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        super().__init__(program, accelerated, style)
        self.indices_on_top = self.style.random() < 0.2
        self.index_type = self.style.choice(["int", "int", "int", "long"])
        swaps = any(array.layout == "swapped" for array in program.arrays)
        restricts = self.style.random() < 0.3 and not (swaps or program.aliases)
        self.restrict = "__restrict " if restricts else ""
        self.attributes = "" if accelerated else "UNOPTIMISED "

    def operand(self, value: Expression) -> str:
        text = self.expression(value)
        bare = isinstance(value, Element | Call) or text.isalnum()
        return text if bare else f"({text})"

    def extreme(self, op: str, left: Expression, right: Expression) -> str:
        types = {type_of(left), type_of(right)}
        if types & {"float", "double"}:
            op = f"f{op}" if "double" in types else f"f{op}f"
        return f"{op}({self.expression(left)}, {self.expression(right)})"

    def expression(self, value: Expression) -> str:
        match value:
            case Affine():
                return affine(value)
            case Scalar():
                return value.name
            case Element():
                return self.element(value)
            case Cast():
                return f"({value.type}){self.operand(value.value)}"
            case InverseRoot():
                return f"(int)(0x1p30f * (1 / sqrtf({self.expression(value.value)})))"
            case Call(routine, arguments):
                return f"{routine.name}({', '.join(map(self.expression, arguments))})"
        if value.op in ("max", "min"):
            return self.extreme(value.op, value.left, value.right)
        return f"{self.operand(value.left)} {value.op} {self.operand(value.right)}"

    def is_flat(self, array: Array) -> bool:
        return array.layout in ("linear", "swapped")

    def element(self, element: Element) -> str:
        array, name = element.array, self.array_name(element.array)
        if not self.is_flat(array):
            return name + "".join(f"[{self.expression(s)}]" for s in element.subscripts)
        text = self.expression(element.subscripts[0])
        for subscript, extent in zip(
            element.subscripts[1:], array.extent_names[1:], strict=True
        ):
            text = f"({text}) * {extent} + {self.operand(subscript)}"
        return f"{name}[{text}]"

    def section(self, section: Section) -> str:
        array = section.array
        ranges = [(str(first), str(count)) for first, count in section.ranges]
        ranges = ranges or [("0", extent) for extent in extents(array)]
        if self.is_flat(array):
            row = "".join(f" * {extent}" for extent in array.extent_names[1:])
            ranges = [(ranges[0][0] + row * bool(section.ranges), ranges[0][1] + row)]
        return self.array_name(array) + "".join(f"[{a}:{b}]" for a, b in ranges)

    def private(self, variable: Scalar | Array) -> str:
        if isinstance(variable, Array) and variable.extent_names:
            return self.section(Section(variable))
        return variable.name

    def accumulation(self, statement: Accumulate) -> str:
        name, op = self.expression(statement.target), statement.op
        value = self.operand(statement.value)
        if op in ("max", "min"):
            beats = f"{value} {'>' if op == 'max' else '<'} {name}"
            forms = [
                f"{name} = {self.extreme(op, statement.target, statement.value)}",
                f"if ({beats}) {name} = {value}",
                f"{name} = {beats} ? {value} : {name}",
            ]
        else:
            forms = [f"{name} {op}= {value}", f"{name} = {value} {op} {name}"]
        return self.style.choice(forms)

    def atomic(self, statement: Atomic) -> list[str]:
        target = self.expression(statement.target)
        update = f"{target} {statement.op}= {self.operand(statement.value)};"
        if statement.value == Affine(1) and self.style.random() < 0.7:
            update = f"{target}++;"
        if not statement.capture:
            return [*self.directive("atomic"), update]
        both = braced("", [f"{statement.capture.name} = {target};", update])
        return self.directive("atomic capture") + both

    def guard(self, test: str, then: list[str], otherwise: list[str]) -> list[str]:
        rest = ["} else {", *otherwise] if otherwise else []
        return [f"if ({test}) {{", *then, *rest, "}"]

    def repeat(self, tests: list[str], body: list[str]) -> list[str]:
        return [f"while ({' && '.join(tests)}) {{", *body, "}"]

    def swap(self, statement: Swap) -> list[str]:
        left, right = statement.left.name, statement.right.name
        held = f"{statement.left.type} *held = {left};"
        return braced("", [held, f"{left} = {right};", f"{right} = held;"])

    def enclose(self, kind: str, body: list[str]) -> list[str]:
        return braced("", body)

    def bare_loop(self, loop: Loop) -> list[str]:
        index, sign = loop.index, 1 if loop.step > 0 else -1
        relation = "<" if sign > 0 else ">"
        test = self.style.choice(
            [
                f"{index} {relation} {self.expression(plus(loop.last, sign))}",
                f"{index} {relation}= {self.expression(loop.last)}",
            ]
        )
        op = "+" if sign > 0 else "-"
        advance = f"{index} {op}= {abs(loop.step)}"
        if abs(loop.step) == 1:
            advance = self.style.choice([index + 2 * op, 2 * op + index, advance])
        declared = index if self.indices_on_top else f"{self.index_type} {index}"
        header = f"for ({declared} = {self.expression(loop.first)}; {test}; {advance})"
        return braced(header, self.declarations(loop.variables) + self.block(loop.body))

    def declarator(self, variable: Scalar | Array) -> str:
        if isinstance(variable, Scalar):
            return f"{variable.type} {variable.name}"
        sizes = "".join(f"[{extent}]" for extent in extents(variable))
        return f"{variable.type} {self.array_name(variable)}{sizes}"

    def declarations(self, variables: list[Scalar | Array]) -> list[str]:
        return [f"{self.declarator(variable)};" for variable in variables]

    def parameter(self, array: Array) -> str:
        if self.is_flat(array):
            return f"{array.type} *{self.restrict}{array.name}"
        return self.declarator(array)

    def routine(self, routine: Routine) -> list[str]:
        result = routine.variables[0]
        parameters = ", ".join(map(self.declarator, routine.parameters))
        body = self.declarations([*routine.variables])
        body += [f"{self.index_type} q;"] * self.indices_on_top
        body += [*self.block(routine.body), f"return {result.name};"]
        head = f"static {result.type} {routine.name}({parameters})"
        return self.directive("routine seq") + braced(head, body)

    def procedure(self, parameters: list[str], body: list[str]) -> list[str]:
        return braced(
            f"{self.attributes}void {self.name}({', '.join(parameters)})", body
        )

    def twin(self) -> list[str]:
        program = self.program
        parameters = [
            *(f"int {name}" for name in program.parameters),
            *map(self.parameter, self.passed),
            "double *results",
        ]
        body = [
            f"{self.declarator(a)} = {start};" for a, start in program.results.items()
        ]
        if self.indices_on_top:
            body.append(f"{self.index_type} {', '.join(INDICES)};")
        body += self.declarations(program.variables) + self.block(program.body)
        body += [f"results[{k}] = {a.name};" for k, a in enumerate(program.results)]
        return self.procedure(parameters, body)

    def memory(self, array: Array) -> str:
        shared = self.program.aliases.get(array, array)
        return f"arrays[{self.program.arrays.index(shared)}]"

    def call(self, arguments: list[str]) -> list[str]:
        name = self.program.name
        return [
            f"(accelerated ? {name}_accelerated : {name}_serial)({', '.join(arguments)});"
        ]

    def argument(self, array: Array) -> str:
        return self.memory(array)

    def comparison(self) -> list[str]:
        program, name = self.program, self.program.name
        arguments = [
            *map(str, program.parameters.values()),
            *map(self.argument, self.passed),
        ]
        head = f"UNOPTIMISED static void {name}(int accelerated, void **arrays, double *results)"
        table = [
            f'{{"{a.name}", {a.type.upper()}, {math.prod(a.extents)}, {a.limit}, '
            f"{a.cumulative:d}, {0 if a in self.passed else self.array_name(a)}}},"
            for a in program.arrays
        ]
        return [
            *braced(head, self.call([*arguments, "results"])),
            *braced(
                f"static const struct Array {name}_arrays[] =", [*table, "{0}"], "};"
            ),
        ]

    @classmethod
    def print_file(cls, seed: int, programs: list[Program]) -> str:
        lines = [f"// {line}" for line in heading(seed)]
        lines += [(HERE / prelude).read_text() for prelude in cls.preludes]
        for program in programs:
            style = f"{seed}/{program.name}"
            shared = cls(program, True, style)
            statics = [a for a in program.arrays if a.layout == "static"]
            lines += [f"static {shared.declarator(array)};" for array in statics]
            lines += [
                line for each in program.routines for line in shared.routine(each)
            ]
            lines += (
                cls(program, True, style).twin() + cls(program, False, style).twin()
            )
            lines += [*shared.comparison(), ""]
        calls = [f'compare("{p.name}", {p.name}, {p.name}_arrays);' for p in programs]
        return "\n".join(
            [*lines, *braced("int main(void)", [*calls, "return finish();"]), ""]
        )
