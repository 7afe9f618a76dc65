"""Prints programs as one Fortran file that compares each with its serial twin."""

import math

from model import (
    INDICES,
    TYPES,
    Accumulate,
    Affine,
    Array,
    Atomic,
    Binary,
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
    Type,
    cast,
    type_of,
)
from printer import Printer, affine, extents, heading, indented

FUNCTIONS = {
    "%": "mod",
    "|": "ior",
    "&": "iand",
    "^": "ieor",
    "max": "max",
    "min": "min",
}
KINDS: dict[Type, tuple[str, int]] = {
    "int": ("integer", 4),
    "long": ("integer", 8),
    "float": ("real", 4),
    "double": ("real", 8),
}

SUPPORT = """\
subroutine fill_{name}(array, count, seed, limit, cumulative)
  integer :: count, seed, limit, i, drawn, sum
  logical :: cumulative
  {type} :: array(count)
  sum = 0
  do i = 1, count
    drawn = mod(mod((i + 7919_8 * seed)**2, 1000003_8), int(limit, 8))
    array(i) = merge(sum, drawn, cumulative)
    if (cumulative) sum = sum + drawn * mod(i + drawn, 4) / 3
  end do
end subroutine

subroutine compare_{name}(what, got, want, count)
  character(*) :: what
  integer :: count, i
  {type} :: got(count), want(count)
  do i = 1, count
    if (got(i) == want(i)) cycle
    print *, what, ', element', i - 1, ':', got(i), 'should be', want(i)
    flush (6)
    failures = failures + 1
    return
  end do
end subroutine
"""


def type_name(kind: Type) -> str:
    return "{}({})".format(*KINDS[kind])


def bounds(sizes: list[str] | tuple[int, ...]) -> str:
    return ", ".join(f"0:{size} - 1" for size in reversed(sizes))


def deferred(array: Array, bound: str = ":") -> str:
    return f"({', '.join(bound for _ in array.extents)})"


class FortranPrinter(Printer):
    sentinel = "!$acc"
    leave = ("exit", "cycle")

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        super().__init__(program, accelerated, style)
        forms = ["explicit", "explicit", "assumed", "allocatable", "pointer"]
        self.forms = {
            array: "pointer" if array.layout == "swapped" else self.style.choice(forms)
            for array in self.passed
        }

    def operator(self, op: str) -> str:
        return FUNCTIONS.get(op, op)

    def expression(self, value: Expression) -> str:
        match value:
            case Affine():
                return affine(value)
            case Scalar():
                return value.name
            case Element(array, subscripts):
                listed = ", ".join(map(self.expression, reversed(subscripts)))
                return f"{self.array_name(array)}({listed})"
            case Cast():
                name, kind = KINDS[value.type]
                function = "int" if name == "integer" else name
                return f"{function}({self.expression(value.value)}, {kind})"
            case InverseRoot():
                root = f"sqrt(real({self.expression(value.value)}))"
                return f"int(2.0**30 * (1 / {root}))"
            case Call(routine, arguments):
                return f"{routine.name}({', '.join(map(self.expression, arguments))})"
        if value.op in FUNCTIONS:
            sides = [cast(type_of(value), side) for side in (value.left, value.right)]
            return f"{FUNCTIONS[value.op]}({', '.join(map(self.expression, sides))})"
        return f"{self.operand(value.left)} {value.op} {self.operand(value.right)}"

    def operand(self, value: Expression) -> str:
        text = self.expression(value)
        return (
            f"({text})"
            if isinstance(value, Binary | Affine) and not text.isalnum()
            else text
        )

    def section(self, section: Section) -> str:
        ranges = [f"{first}:{first + count - 1}" for first, count in section.ranges]
        listed = f"({', '.join(reversed(ranges))})" if ranges else ""
        return self.array_name(section.array) + listed

    def accumulation(self, statement: Accumulate) -> str:
        target, op, value = statement.target, statement.op, statement.value
        name, text = self.expression(target), self.expression(value)
        forms = [
            f"{name} = {self.expression(Binary(op, target, value))}",
            f"{name} = {self.expression(Binary(op, value, target))}",
        ]
        if op in ("max", "min"):
            forms.append(
                f"if ({text} {'>' if op == 'max' else '<'} {name}) {name} = {text}"
            )
        return self.style.choice(forms)

    def atomic(self, statement: Atomic) -> list[str]:
        target = self.expression(statement.target)
        value = self.expression(Binary(statement.op, statement.target, statement.value))
        update = f"{target} = {value}"
        if not statement.capture:
            return [*self.directive("atomic update"), update]
        both = [f"{statement.capture.name} = {target}", update]
        return self.directive("atomic capture") + self.enclose("atomic", both)

    def guard(self, test: str, then: list[str], otherwise: list[str]) -> list[str]:
        return [f"if ({test}) then", *then, "else", *otherwise, "end if"]

    def repeat(self, tests: list[str], body: list[str]) -> list[str]:
        return [f"do while ({' .and. '.join(tests)})", *body, "end do"]

    def swap(self, statement: Swap) -> list[str]:
        left, right = statement.left, statement.right
        body = [
            f"{type_name(left.type)}, pointer :: held{deferred(left)}",
            f"held => {left.name}",
            f"{left.name} => {right.name}",
            f"{right.name} => held",
        ]
        return ["block", *indented(body), "end block"]

    def enclose(self, kind: str, body: list[str]) -> list[str]:
        return body + self.directive("end", kind)

    def bare_loop(self, loop: Loop) -> list[str]:
        body = self.block(loop.body)
        # Flang emits a loop that has a branch in quite another way.
        if self.style.random() < 0.15 and not isinstance(loop.body[0], Loop):
            body.insert(0, f"if ({loop.index} == -99) cycle")
        if local := self.declarations(loop.variables):
            body = ["block", *indented(local + body), "end block"]
        first, last = self.expression(loop.first), self.expression(loop.last)
        step = f", {loop.step}" if loop.step != 1 else ""
        return [f"do {loop.index} = {first}, {last}{step}", *indented(body), "end do"]

    def declarations(self, variables: list[Scalar | Array]) -> list[str]:
        return [
            f"{type_name(each.type)} :: {each.name}"
            if isinstance(each, Scalar)
            else f"{type_name(each.type)} :: {self.array_name(each)}({bounds(extents(each))})"
            for each in variables
        ]

    def dummy(self, array: Array, name: str) -> str:
        form, kind = self.forms[array], type_name(array.type)
        if form == "explicit":
            return f"{kind} :: {name}({bounds(extents(array))})"
        if form == "assumed":
            return f"{kind} :: {name}{deferred(array, '0:')}"
        return f"{kind}, {form} :: {name}{deferred(array)}"

    def routine(self, routine: Routine) -> list[str]:
        parameters = ", ".join(each.name for each in routine.parameters)
        head = (
            f"function {routine.name}({parameters}) result({routine.variables[0].name})"
        )
        body = self.directive("routine seq") + ["integer :: q"]
        body += self.declarations([*routine.parameters, *routine.variables])
        return [head, *indented(body + self.block(routine.body)), "end function"]

    def twin(self) -> list[str]:
        program = self.program
        dummies = [
            *program.parameters,
            *(array.name for array in self.passed),
            "results",
        ]
        body = [f"integer :: {', '.join([*program.parameters, *INDICES])}"]
        body += ["real(8) :: results(*)", *(self.dummy(a, a.name) for a in self.passed)]
        body += self.declarations([*program.results, *program.variables])
        body += [f"{each.name} = {start}" for each, start in program.results.items()]
        body += self.block(program.body)
        body += [f"results({k + 1}) = {a.name}" for k, a in enumerate(program.results)]
        head = f"subroutine {self.name}({', '.join(dummies)})"
        return [head, *indented(body), "end subroutine"]

    def comparison(self) -> list[str]:
        """A subroutine that runs both twins from the same inputs."""
        program, count = self.program, len(self.program.results)
        body = [f"real(8) :: want({count}), got({count})"]
        work = []
        for side, twin in (("want", "serial"), ("got", "accelerated")):
            for seed, array in enumerate(program.arrays):
                name, kind = f"{side}_{array.name}", type_name(array.type)
                if self.forms.get(array) in ("allocatable", "pointer"):
                    body.append(self.dummy(array, name))
                    work.append(f"allocate({name}({bounds(array.extents)}))")
                elif array in self.forms or side == "want":
                    body.append(f"{kind}, save :: {name}({bounds(array.extents)})")
                filled = name if array in self.forms else self.array_name(array)
                work.append(
                    f"call fill_{array.type}({filled}, {math.prod(array.extents)}, "
                    f"{seed}, {array.limit}, .{array.cumulative}.)"
                )
            arguments = [
                *map(str, program.parameters.values()),
                *(f"{side}_{array.name}" for array in self.passed),
            ]
            work.append(f"call {program.name}_{twin}({', '.join([*arguments, side])})")
            work += [
                f"want_{array.name} = {self.array_name(array)}"
                for array in program.arrays
                if array not in self.forms and side == "want"
            ]
        for array in program.arrays:
            got = f"got_{array.name}" if array in self.forms else self.array_name(array)
            work.append(
                f"call compare_{array.type}('{program.name}: {array.name}', {got}, "
                f"want_{array.name}, {math.prod(array.extents)})"
            )
        work.append(
            f"call compare_double('{program.name}: results', got, want, {count})"
        )
        return [
            f"subroutine {program.name}()",
            *indented(body + work),
            "end subroutine",
        ]

    @classmethod
    def print_file(cls, seed: int, programs: list[Program]) -> str:
        data = ["integer :: failures = 0"]
        code = [SUPPORT.format(name=kind, type=type_name(kind)) for kind in TYPES]
        for program in programs:
            style = f"{seed}/{program.name}"
            shared = cls(program, True, style)
            data += shared.declarations(
                [a for a in program.arrays if a.layout == "static"]
            )
            code += [line for each in program.routines for line in shared.routine(each)]
            code += cls(program, True, style).twin() + cls(program, False, style).twin()
            code += [*shared.comparison(), ""]
        main = [f"call {program.name}()" for program in programs]
        main += ["if (failures > 0) error stop", "print '(a)', 'ok'"]
        return "\n".join(
            [
                *(f"! {line}" for line in heading(seed)),
                *("module programs", "implicit none"),
                *(*data, "contains", *code, "end module", ""),
                *(
                    "program property",
                    *indented(["use programs", *main]),
                    "end program",
                ),
                "",
            ]
        )
