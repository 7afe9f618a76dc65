"""Prints programs in Fortran, with the code that compares each with its serial twin."""

import math
import re

from model import (
    INDICES,
    Accumulate,
    Affine,
    Array,
    Atomic,
    Binary,
    Call,
    Cast,
    Constant,
    DeviceWrite,
    Element,
    Expression,
    Extreme,
    InverseRoot,
    Leave,
    Loop,
    Outlined,
    Point,
    Program,
    Routine,
    Scalar,
    Section,
    Swap,
    Type,
    cast,
    parts_of,
    plus,
    type_of,
    written,
)
from printer import HEADING, Printer, affine, extents, indented

FUNCTIONS = {
    "%": "mod",
    "|": "ior",
    "&": "iand",
    "^": "ieor",
    "max": "max",
    "min": "min",
}
KINDS: dict[Type, tuple[str, int]] = {
    "int8_t": ("integer", 1),
    "int16_t": ("integer", 2),
    "int": ("integer", 4),
    "long": ("integer", 8),
    "float": ("real", 4),
    "double": ("real", 8),
    "complex": ("complex", 8),
}
# As harness.h numbers them.
TYPE_NUMBERS = {"int": 0, "long": 1, "float": 2, "double": 3, "complex": 4}
RECORD = """\
type holder
  type(record), pointer :: in, unset
end type
type(record), target :: rec
type(record), pointer :: prec, qrec
type(holder) :: outer"""
USES = ["use harness", "use openacc"]


def type_name(kind: Type) -> str:
    return "{}({})".format(*KINDS[kind])


def constant(value: Constant) -> str:
    if math.isnan(value.value):
        return "transfer(9221120237041090560_8, 1d0)"
    return f"({value.value}_{KINDS[value.type][1]})"


def bounds(sizes: list[str] | tuple[int, ...]) -> str:
    return ", ".join(f"0:{size} - 1" for size in reversed(sizes))


def deferred(array: Array, bound: str = ":") -> str:
    return f"({', '.join(bound for _ in array.extents)})" * bool(array.extents)


def derived_type(name: str, components: list[str]) -> list[str]:
    return [f"type {name}", *indented(components), "end type"]


class FortranPrinter(Printer):
    sentinel = "!$acc"
    leave = ("exit", "cycle")
    call_word = "call "
    stop = "error stop 'planned'"

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        super().__init__(program, accelerated, style)
        forms = ["explicit", "explicit", "assumed", "allocatable", "pointer"]
        self.forms = {
            array: "pointer" if array.layout == "swapped" else self.style.choice(forms)
            for array in self.passed
        }
        self.target = ", target" * bool(program.pointers)
        self.uses_goto = self.style.random() < 0.3
        self.associated = [
            point.pointer
            for point in program.pointers
            if self.is_fixed(point.pointer) and self.style.random() < 0.6
        ]

    def route(self, array: Array) -> str:
        if array.route == "rows":
            return f"rows({array.slot})%p"
        return f"{array.route.replace('.', '%')}%{array.name}"

    def element(self, element: Element) -> str:
        array, subscripts = element.array, element.subscripts
        if self.is_scalar_here(array):
            return array.name
        if array in self.associated and not self.inside:
            subscripts = tuple(plus(each, 1) for each in subscripts)
        name = self.array_name(array) + "%v" * (array.layout == "object")
        listed = ", ".join(map(self.expression, reversed(subscripts)))
        return f"{name}({listed})" if subscripts else name

    def operator(self, op: str) -> str:
        return "/=" if op == "!=" else FUNCTIONS.get(op, op)

    def expression(self, value: Expression) -> str:
        match value:
            case Affine():
                return affine(value)
            case Scalar():
                return value.name
            case Constant():
                return constant(value)
            case Element():
                return self.element(value)
            case Extreme(op, array):
                return f"{op}val({self.array_name(array)})"
            case Cast("complex", number):
                return f"{self.operand(number)} * (1d0, 2d0)"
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
            if isinstance(value, Binary | Affine | Cast) and not text.isalnum()
            else text
        )

    def section(self, section: Section) -> str:
        ranges = [f"{first}:{first + count - 1}" for first, count in section.ranges]
        if section.bare:
            ranges = [str(first) for first, _ in section.ranges]
        elif section.stride != 1:
            ranges[-1] += f":{section.stride}"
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
        if statement.nans:
            return forms[0 if statement.nans == "takes" else -1]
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
        head = f"do while ({' .and. '.join(tests)})" if tests else "do"
        return [head, *body, "end do"]

    def jump(self, statement: Leave) -> str:
        if self.uses_goto:
            return f"goto {statement.label}{statement.only_iteration:d}"
        return f"{self.leave[statement.only_iteration]} loop{statement.label}"

    def labelled(self, label: int, loop: list[str]) -> list[str]:
        def target(number: str) -> list[str]:
            is_used = any(line.strip() == f"goto {number}" for line in loop)
            return [f"{number} continue"] * is_used

        if label and not self.uses_goto:
            return [f"loop{label}: {loop[0]}", *loop[1:-1], f"end do loop{label}"]
        return [*loop[:-1], *target(f"{label}1"), "end do", *target(f"{label}0")]

    def swap(self, statement: Swap) -> list[str]:
        left, right = map(self.array_name, (statement.left, statement.right))
        kind, shape = type_name(statement.left.type), deferred(statement.left)
        body = [f"{kind}, pointer :: held{shape}", f"held => {left}"]
        body += [f"{left} => {right}", f"{right} => held"]
        return ["block", *indented(body), "end block"]

    def pointee(self, point: Point) -> str:
        shape, step = point.pointer.extents, point.stride
        span = (shape[0] - 1) * step + 1 if shape else 1
        section = Section(point.target, [(point.offset, span)], step, not shape)
        return self.section(section)

    def point(self, statement: Point) -> list[str]:
        name, shape = (
            self.array_name(statement.pointer),
            deferred(statement.pointer, "0:"),
        )
        return [f"{name}{shape} => {self.pointee(statement)}"]

    def device_write(self, statement: DeviceWrite) -> list[str]:
        target, kind = statement.target, statement.target.array.type
        value = self.expression(cast(kind, statement.value))
        address = f"acc_deviceptr({self.element(target)})"
        return [f"call acc_memcpy_to_device({address}, {value}, {KINDS[kind][1]})"]

    def enclose(self, kind: str, body: list[str]) -> list[str]:
        return body + self.directive("end", kind)

    def array_assignment(self, loop: Loop) -> list[str]:
        """The loop's one statement, with a section for each use of the index."""
        first, last = self.expression(loop.first), self.expression(loop.last)
        section = rf"{first}\1:{last}\1:{loop.step}"
        pattern = rf"(?:(?<=\()|(?<=, )){loop.index}((?: [-+] \d+)?)(?=[,)])"
        return [re.sub(pattern, section, line) for line in self.block(loop.body)]

    def bare_loop(self, loop: Loop) -> list[str]:
        if loop.form == "array":
            return self.array_assignment(loop)
        body = self.block(loop.body)
        # Flang emits a loop that has a branch in quite another way.
        is_plain = not (loop.counter or not loop.body or isinstance(loop.body[0], Loop))
        if self.style.random() < 0.15 and is_plain:
            body.insert(0, f"if ({loop.index} == -99) cycle")
        if local := self.declarations(loop.variables):
            body = ["block", *indented(local + body), "end block"]
        first, last = self.expression(loop.first), self.expression(loop.last)
        step = f", {loop.step}" if loop.step != 1 else ""
        if loop.counter and loop.counter.amount != Affine(1):
            step = f", {'-' * (loop.step < 0)}{self.operand(loop.counter.amount)}"
        head = f"do {loop.index} = {first}, {last}{step}"
        if loop.form == "concurrent":
            head = f"do concurrent ({loop.index} = {first}:{last}:{loop.step})"
        return self.labelled(loop.label, [head, *indented(body), "end do"])

    def declaration(self, variable: Scalar | Array) -> str:
        kind, name = type_name(variable.type), variable.name
        if isinstance(variable, Scalar) or self.is_scalar_here(variable):
            return f"{kind} :: {name}"
        if variable.layout == "object":
            return f"type(pair) :: {name}"
        if variable.layout == "pointer":
            return f"{kind}, pointer :: {name}{deferred(variable)}"
        if variable.layout == "static" and not self.inside:
            kind, name = kind + self.target, self.array_name(variable)
        shape = f"({bounds(extents(variable))})" if variable.extents else ""
        return f"{kind} :: {name}{shape}"

    def declarations(self, variables: list[Scalar | Array]) -> list[str]:
        return list(map(self.declaration, variables))

    def indices(self, node: object) -> list[Scalar | Array]:
        loops = parts_of(Loop, node)
        found = {a.index: a.counter.type if a.counter else "int" for a in loops}
        return [Scalar(name, kind) for name, kind in found.items()]

    def dummy(self, array: Array, name: str) -> str:
        form, kind = self.forms[array], type_name(array.type)
        kind += self.target * (form != "pointer")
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

    def define(self, routine: Outlined, name: str) -> list[str]:
        scalars, arrays = self.parameters_of(routine)
        dummies = ", ".join([a.name for a in scalars] + [a.name for a in arrays])
        body = self.directive("routine", routine.level) if routine.level else []
        body += self.declarations([*scalars, *self.indices(routine)])
        if self.style.random() < 0.5:
            changed = written(routine)
            body += [f"value :: {each.name}" for each in scalars if each not in changed]
        for array in arrays:
            # Dummies may share memory only if they are targets of assumed shape.
            if self.target or self.style.random() < 0.4:
                kind = type_name(array.type) + self.target
                body.append(f"{kind} :: {array.name}{deferred(array, '0:')}")
            else:
                body.append(self.declaration(array))
        body += self.declarations(routine.variables)
        head = f"subroutine {name}({dummies})"
        if routine.result:
            head = f"function {name}({dummies}) result({routine.result.name})"
            body.append(self.declaration(routine.result))
        return [head, *indented(body + self.block(routine.body)), "end"]

    def invoke(self, routine: Outlined, name: str) -> str:
        scalars, arrays = self.parameters_of(routine)
        arguments = [*(each.name for each in scalars), *map(self.array_name, arrays)]
        use = f"{self.array_name(routine.result)} =" if routine.result else "call"
        return f"{use} {name}({', '.join(arguments)})"

    def pointer_declarations(self) -> list[str]:
        pointers = [point.pointer for point in self.program.pointers]
        own = [a for a in pointers if not a.route and a not in self.associated]
        lines = self.declarations([*own])
        if self.fields:
            lines += derived_type("record", self.declarations([*self.fields]))
            lines += RECORD.splitlines()
        if self.rows:
            lines += derived_type(
                "row", [f"{type_name(self.rows[0].type)}, pointer :: p(:)"]
            )
            lines.append(f"type(row) :: rows(0:{len(self.rows) - 1})")
        return lines

    def with_pointers(self, body: list[str]) -> list[str]:
        """The statements, after those that give the pointers their targets."""
        lines, names = [], []
        if self.fields:
            lines += [
                "prec => rec",
                "qrec => rec",
                "outer%in => rec",
                "outer%unset => null()",
            ]
        for point in self.program.pointers:
            if point.pointer in self.associated:
                names.append(f"{point.pointer.name} => {self.pointee(point)}")
            else:
                lines += self.point(point)
        if names:
            body = [f"associate ({', '.join(names)})", *indented(body), "end associate"]
        return lines + body

    def twin(self) -> list[str]:
        program = self.program
        dummies = [
            *program.parameters,
            *(array.name for array in self.passed),
            "results",
        ]
        counters = [a for a in self.indices(program.body) if a.name not in INDICES]
        body = [f"integer :: {', '.join(INDICES)}"]
        body += self.declarations([*self.scalar_parameters(), *counters])
        body += ["real(8) :: results(*)", *(self.dummy(a, a.name) for a in self.passed)]
        body += self.declarations([*program.results, *program.variables])
        body += self.pointer_declarations()
        body += [f"{each.name} = {start}" for each, start in program.results.items()]
        body += self.with_pointers(self.block(program.body))
        body += [f"results({k + 1}) = {a.name}" for k, a in enumerate(program.results)]
        head = f"subroutine {self.name}({', '.join(dummies)})"
        return [*self.routines, head, *indented(body), "end subroutine"]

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
                    body.append(
                        f"{kind}, save{self.target} :: {name}({bounds(array.extents)})"
                    )
                filled = name if array in self.forms else self.array_name(array)
                work.append(
                    f"call fill({TYPE_NUMBERS[array.type]}, {filled}, {math.prod(array.extents)}, "
                    f"{seed}, {array.limit}, {array.cumulative:d})"
                )
            arguments = [
                *(
                    constant(Constant(program.parameters[each.name], each.type))
                    for each in self.scalar_parameters()
                ),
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
                f"call same('{array.name}' // char(0), {TYPE_NUMBERS[array.type]}, "
                f"{got}, want_{array.name}, {math.prod(array.extents)})"
            )
        double = TYPE_NUMBERS["double"]
        work.append(f"call same('results' // char(0), {double}, got, want, {count})")
        return [
            f"subroutine {program.name}()",
            *indented(body + work),
            "end subroutine",
        ]

    def static_data(self) -> list[str]:
        statics = [each for each in self.program.arrays if each.layout == "static"]
        lines = self.declarations([*statics])
        if self.program.common:
            names = ", ".join(map(self.array_name, statics))
            lines.append(f"common /{self.program.common}/ {names}")
        return lines

    @classmethod
    def print_files(cls, seed: int, programs: list[Program]) -> dict[str, str]:
        def module(
            name: str, uses: list[str], data: list[str], code: list[str]
        ) -> list[str]:
            head = [f"module {name}", *uses, "implicit none"]
            return [*head, *data, "contains", *code, "end module", ""]

        data, code, others = [], [], []
        for program in programs:
            style = f"{seed}/{program.name}"
            shared, accelerated = cls(program, True, style), cls(program, True, style)
            data += shared.static_data()
            code += ["", f"! {HEADING}{program.name}"]
            code += [line for each in program.routines for line in shared.routine(each)]
            code += accelerated.twin() + cls(program, False, style).twin()
            code += shared.comparison()
            others += accelerated.other_routines
        main = [
            f"if (begin('{a.name}' // char(0)) /= 0) call {a.name}()" for a in programs
        ]
        main = ["use programs", *main, "call conclude()"]
        lines = module("programs", USES + ["use routines"] * bool(others), data, code)
        lines += ["program property", *indented(main), "end program", ""]
        files = {"routines": module("routines", USES, [], others)} if others else {}
        files["programs"] = lines
        return {f"{name}.f90": "\n".join(text) for name, text in files.items()}
