"""Prints programs in C, with the code that compares each with its serial twin."""

import math

from model import (
    DEFAULTS,
    INDICES,
    Accumulate,
    Affine,
    Array,
    Atomic,
    Call,
    Cast,
    Constant,
    Counter,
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
    parts_of,
    plus,
    type_of,
    written,
)
from printer import HEADING, Printer, affine, extents, indented


def braced(head: str, body: list[str], end: str = "}") -> list[str]:
    return [f"{head} {{".lstrip(), *indented(body), end]


def constant(value: Constant) -> str:
    if math.isnan(value.value):
        return "NAN"
    return f"({value.type}){value.value}{'ul' if value.value >= 0 else 'l'}"


class CPrinter(Printer):
    sentinel = "#pragma acc"
    line_end = ";"
    leave = ("break;", "continue;")
    address_of = "&"
    stop = 'assert(!"planned");'
    suffix = "c"
    headers: tuple[str, ...] = ("harness.h",)

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        super().__init__(program, accelerated, style)
        self.indices_on_top = self.style.random() < 0.2
        self.index_type = self.style.choice(["int", "int", "int", "long"])
        # The share of loops that test with `<=`. Loops fuse only if they agree.
        self.inclusive = self.style.choice([0, 0, 1, 1, 0.5])
        swaps = any(array.layout == "swapped" for array in program.arrays)
        shares = swaps or program.aliases or program.pointers
        restricts = self.style.random() < 0.3 and not shares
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
                return f"(*{value.name})" if self.by_address(value) else value.name
            case Constant():
                return constant(value)
            case Extreme():
                raise AssertionError("only Fortran has it")
            case Element():
                return self.element(value)
            case Cast("complex", number):
                return f"{self.operand(number)} * __builtin_complex(1.0, 2.0)"
            case Cast():
                return f"({value.type}){self.operand(value.value)}"
            case InverseRoot():
                return f"(int)(0x1p30f * (1 / sqrtf({self.expression(value.value)})))"
            case Call(routine, arguments):
                return f"{routine.name}({', '.join(map(self.expression, arguments))})"
        if value.op in ("max", "min"):
            return self.extreme(value.op, value.left, value.right)
        return f"{self.operand(value.left)} {value.op} {self.operand(value.right)}"

    def by_address(self, scalar: Scalar) -> bool:
        if not self.inside or scalar not in written(self.inside):
            return False
        return scalar in self.parameters_of(self.inside)[0]

    def is_flat(self, array: Array) -> bool:
        return array.layout in ("linear", "swapped", "pointer")

    def route(self, array: Array) -> str:
        if array.route == "rows":
            return f"rows[{array.slot}]"
        return (
            array.route
            + ("." if array.route in ("rec", "outer") else "->")
            + array.name
        )

    def element(self, element: Element) -> str:
        array, name = element.array, self.array_name(element.array)
        if self.is_scalar_here(array):
            return name
        if array.layout == "object":
            name += ".v"
        if array.layout == "pointer" and not array.extents:
            return f"(*{name})"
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
        if section.bare:
            subscripts = "".join(f"[{first}]" for first, _ in section.ranges)
            return self.array_name(array) + subscripts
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
        if statement.nans == "takes":
            stays = f"{name} {'>' if op == 'max' else '<'} {value}"
            forms = [f"{name} = {stays} ? {name} : {value}"]
        elif op in ("max", "min"):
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
        return [f"while ({' && '.join(tests) or 1}) {{", *body, "}"]

    def jump(self, statement: Leave) -> str:
        return f"goto {'next' if statement.only_iteration else 'end'}{statement.label};"

    def labelled(self, label: int, loop: list[str]) -> list[str]:
        def target(name: str) -> list[str]:
            jump = f"goto {name}{label};"
            return [f"{name}{label}:;"] * any(jump in line for line in loop)

        return [*loop[:-1], *indented(target("next")), "}", *target("end")]

    def address(self, statement: Point) -> str:
        place = (Affine(statement.offset),) * bool(statement.target.extents)
        return f"&{self.element(Element(statement.target, place))}"

    def point(self, statement: Point) -> list[str]:
        name, kind = self.array_name(statement.pointer), statement.pointer.type
        if not statement.found:
            return [f"{name} = {self.address(statement)};"]
        search = [
            "void *found = 0;",
            *self.directive("serial copyout(found)"),
            f"found = {self.address(statement)};",
        ]
        return braced("", [*search, f"{name} = ({kind} *)found;"])

    def device_write(self, statement: DeviceWrite) -> list[str]:
        array, place = statement.target.array, statement.target.subscripts[0]
        lines = [f"{array.type} sent = {self.expression(statement.value)};"]
        address = f"acc_deviceptr(&{self.element(statement.target)})"
        if array.layout == "pointer":
            lines += [
                "struct Record fetched;",
                *self.directive("host_data use_device(prec)"),
            ]
            lines += ["acc_memcpy_from_device(&fetched, prec, sizeof fetched);"]
            address = f"&fetched.{array.name}[{self.expression(place)}]"
        send = "store_unseen" if statement.is_foreign else "acc_memcpy_to_device"
        return braced("", [*lines, f"{send}({address}, &sent, sizeof sent);"])

    def swap(self, statement: Swap) -> list[str]:
        left, right = map(self.array_name, (statement.left, statement.right))
        held = f"{statement.left.type} *held = {left};"
        return braced("", [held, f"{left} = {right};", f"{right} = held;"])

    def enclose(self, kind: str, body: list[str]) -> list[str]:
        return braced("", body)

    def counted_header(self, loop: Loop, counter: Counter) -> str:
        index, op = loop.index, "+" if loop.step > 0 else "-"
        advance = f"{index} {op}= {self.expression(counter.amount)}"
        if counter.amount == Affine(1):
            advance = self.style.choice([index + 2 * op, 2 * op + index])
        start = f"{counter.type} {index} = {self.expression(loop.first)}"
        test = f"{index} {counter.relation} {self.operand(loop.last)}"
        return f"for ({start}; {test}; {advance})"

    def header(self, loop: Loop) -> str:
        if loop.counter:
            return self.counted_header(loop, loop.counter)
        index, sign = loop.index, 1 if loop.step > 0 else -1
        relation = "<" if sign > 0 else ">"
        test = f"{index} {relation} {self.expression(plus(loop.last, sign))}"
        if self.style.random() < self.inclusive:
            test = f"{index} {relation}= {self.expression(loop.last)}"
        op = "+" if sign > 0 else "-"
        advance = f"{index} {op}= {abs(loop.step)}"
        if abs(loop.step) == 1:
            advance = self.style.choice([index + 2 * op, 2 * op + index, advance])
        declared = index if self.indices_on_top else f"{self.index_type} {index}"
        return f"for ({declared} = {self.expression(loop.first)}; {test}; {advance})"

    def bare_loop(self, loop: Loop) -> list[str]:
        body = self.declarations(loop.variables) + self.block(loop.body)
        return self.labelled(loop.label, braced(self.header(loop), body))

    def declarator(self, variable: Scalar | Array) -> str:
        kind = variable.type
        if isinstance(variable, Scalar):
            return f"{kind} {'*' * self.by_address(variable)}{variable.name}"
        if variable.layout == "object":
            values = ", ".join(map(str, DEFAULTS))
            return f"struct {{ {kind} v[2] = {{{values}}}; }} {variable.name}"
        name = variable.name if variable.route else self.array_name(variable)
        if self.is_scalar_here(variable):
            return f"{kind} {name}"
        if variable.layout == "pointer":
            return f"{kind} *{name}"
        return f"{kind} {name}" + "".join(f"[{size}]" for size in extents(variable))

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

    def define(self, routine: Outlined, name: str) -> list[str]:
        scalars, arrays = self.parameters_of(routine)
        parameters = [*map(self.declarator, scalars), *map(self.parameter, arrays)]
        head = f"void {name}({', '.join(parameters) or 'void'})"
        body = self.declarations(routine.variables)
        if self.indices_on_top:
            indices = {a.index for a in parts_of(Loop, routine) if not a.counter}
            body += [f"{self.index_type} {index};" for index in sorted(indices)]
        body += self.block(routine.body)
        directive = self.directive("routine", routine.level) if routine.level else []
        if not self.is_apart(routine):
            return directive + braced(f"{self.attributes}static {head}", body)
        self.routines += [*directive, f"{head};"]
        return directive + braced(head, body)

    def actual(self, routine: Outlined, array: Array) -> str:
        return self.array_name(array)

    def invoke(self, routine: Outlined, name: str) -> str:
        scalars, arrays = self.parameters_of(routine)
        changed = written(routine)
        arguments = ["&" * (a in changed) + self.expression(a) for a in scalars]
        arguments += [self.actual(routine, array) for array in arrays]
        return f"{name}({', '.join(arguments)})"

    def local_pointer(self, point: Point) -> str:
        return f"{self.declarator(point.pointer)} = {self.address(point)};"

    def pointers(self) -> list[str]:
        """Declares the struct and the pointers, and gives them their targets."""
        lines = []
        if self.fields:
            members = self.declarations([*self.fields])
            lines += braced(
                "struct Record", members, "} rec, *prec = &rec, *qrec = prec;"
            )
            lines += ["struct { struct Record *in, *unset; } outer ="]
            lines += ["    {prec, (struct Record *)0x5a5a5a5a5a5a5a58};"]
        if self.rows:
            lines.append(f"{self.rows[0].type} *rows[{len(self.rows)}];")
        for point in self.program.pointers:
            is_local = not point.pointer.route
            lines += [self.local_pointer(point)] if is_local else self.point(point)
        return lines

    def procedure(self, parameters: list[str], body: list[str]) -> list[str]:
        return braced(
            f"{self.attributes}void {self.name}({', '.join(parameters)})", body
        )

    def twin(self) -> list[str]:
        program = self.program
        parameters = [
            *map(self.declarator, self.scalar_parameters()),
            *map(self.parameter, self.passed),
            "double *results",
        ]
        body = [
            f"{self.declarator(a)} = {start};" for a, start in program.results.items()
        ]
        if self.indices_on_top:
            body.append(f"{self.index_type} {', '.join(INDICES)};")
        body += self.declarations(program.variables) + self.pointers()
        body += self.block(program.body)
        body += [f"results[{k}] = {a.name};" for k, a in enumerate(program.results)]
        return self.routines + self.procedure(parameters, body)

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
            *(
                constant(Constant(program.parameters[each.name], each.type))
                for each in self.scalar_parameters()
            ),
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
    def print_files(cls, seed: int, programs: list[Program]) -> dict[str, str]:
        includes = [f'#include "{header}"' for header in cls.headers]
        lines, others = [*includes], []
        for program in programs:
            style = f"{seed}/{program.name}"
            shared, accelerated = cls(program, True, style), cls(program, True, style)
            statics = [a for a in program.arrays if a.layout == "static"]
            lines += ["", f"// {HEADING}{program.name}"]
            lines += [f"static {shared.declarator(array)};" for array in statics]
            lines += [
                line for each in program.routines for line in shared.routine(each)
            ]
            lines += accelerated.twin() + cls(program, False, style).twin()
            lines += shared.comparison()
            others += accelerated.other_routines
        calls = [f'compare("{p.name}", {p.name}, {p.name}_arrays);' for p in programs]
        lines += ["", *braced("int main(void)", [*calls, "conclude();"])]
        files = {"routines": includes + others} if others else {}
        files["programs"] = lines
        return {
            f"{name}.{cls.suffix}": "\n".join([*a, ""]) for name, a in files.items()
        }
