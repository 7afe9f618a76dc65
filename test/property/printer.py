"""What printing is in every language: the directives, and the walk."""

from abc import ABC, abstractmethod
from random import Random

from model import (
    Accumulate,
    Affine,
    Array,
    Assign,
    Atomic,
    Clauses,
    Construct,
    DeviceWrite,
    Directive,
    Element,
    Expression,
    Fault,
    Guard,
    Leave,
    Loop,
    Outlined,
    Point,
    Program,
    Reductions,
    Return,
    Scalar,
    Section,
    Service,
    Standalone,
    Statement,
    Swap,
    While,
    arrays_in,
    free_scalars,
    parts_of,
)

SIZE_CLAUSES = {"gang": "num_gangs", "worker": "num_workers", "vector": "vector_length"}


# A comment with these words and a program's name stands before its code.
HEADING = "Program "


def affine(value: Affine) -> str:
    parts = [
        {1: name, -1: f"-{name}"}.get(factor, f"{factor} * {name}")
        for factor, name in value.terms
    ]
    if value.constant or not parts:
        parts.append(str(value.constant))
    return " + ".join(parts).replace("+ -", "- ")


def indented(lines: list[str]) -> list[str]:
    return [line if line.startswith("#") else f"  {line}" for line in lines]


def clause(name: str, items: list[str] | list[int]) -> list[str]:
    return [f"{name}({', '.join(map(str, items))})"] if items else []


def extents(array: Array) -> list[str]:
    return list(array.extent_names or map(str, array.extents))


class Printer(ABC):
    """Prints one program as a procedure, with its directives or without."""

    sentinel = ""
    line_end = ""
    # For a loop, and for an iteration.
    leave = ("", "")
    # What comes before a procedure's name and before an argument by address.
    call_word = ""
    address_of = ""
    # A statement that ends the program with an error.
    stop = ""

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        self.program = program
        self.accelerated = accelerated
        self.name = f"{program.name}_{'accelerated' if accelerated else 'serial'}"
        # Picks among the ways to say the same thing, alike for both twins.
        self.style = Random(style)
        self.passed = [array for array in program.arrays if array.layout != "static"]
        # The routine that is being printed, if any.
        self.inside: Outlined | None = None
        # Those that have been printed, for this file and for the other one.
        self.routines: list[str] = []
        self.other_routines: list[str] = []
        pointers = [point.pointer for point in program.pointers]
        self.rows = [pointer for pointer in pointers if pointer.route == "rows"]
        self.fields = [each for each in pointers if each.route == "rec"]
        self.fields += program.members

    @abstractmethod
    def expression(self, value: Expression) -> str: ...
    @abstractmethod
    def section(self, section: Section) -> str: ...
    @abstractmethod
    def accumulation(self, statement: Accumulate) -> str: ...
    @abstractmethod
    def atomic(self, statement: Atomic) -> list[str]: ...
    @abstractmethod
    def guard(self, test: str, then: list[str], otherwise: list[str]) -> list[str]: ...
    @abstractmethod
    def repeat(self, tests: list[str], body: list[str]) -> list[str]: ...
    @abstractmethod
    def swap(self, statement: Swap) -> list[str]: ...
    @abstractmethod
    def point(self, statement: Point) -> list[str]: ...
    @abstractmethod
    def device_write(self, statement: DeviceWrite) -> list[str]: ...
    @abstractmethod
    def jump(self, statement: Leave) -> str: ...
    @abstractmethod
    def labelled(self, label: int, loop: list[str]) -> list[str]: ...
    @abstractmethod
    def route(self, array: Array) -> str: ...
    @abstractmethod
    def define(self, routine: Outlined, name: str) -> list[str]: ...
    @abstractmethod
    def invoke(self, routine: Outlined, name: str) -> str: ...
    @abstractmethod
    def bare_loop(self, loop: Loop) -> list[str]: ...
    @abstractmethod
    def enclose(self, kind: str, body: list[str]) -> list[str]: ...

    def operator(self, op: str) -> str:
        return op

    def private(self, variable: Scalar | Array) -> str:
        return variable.name

    def is_scalar_here(self, array: Array) -> bool:
        return array.layout == "gang" and self.accelerated

    def array_name(self, array: Array) -> str:
        if self.inside:
            return array.name
        if array.route:
            return self.route(array)
        static = array.layout == "static"
        return f"{self.program.name}_{array.name}" if static else array.name

    def parameters_of(self, routine: Outlined) -> tuple[list[Scalar], list[Array]]:
        arrays = [each for each in arrays_in(routine) if each != routine.result]
        return free_scalars(routine), arrays

    def is_apart(self, routine: Outlined) -> bool:
        return routine.in_other_file and self.accelerated

    def outlined(self, routine: Outlined) -> list[str]:
        name, outer = f"{self.name}_{routine.name}", self.inside
        self.inside = routine
        lines = self.define(routine, name)
        self.inside = outer
        (self.other_routines if self.is_apart(routine) else self.routines).extend(lines)
        return [self.invoke(routine, name) + self.line_end]

    def may_use_device(self, array: Array) -> bool:
        return True

    def service(self, call: Service) -> list[str]:
        """The first argument is an `enum Twin` of harness.h."""
        given = [*filter(None, [call.target]), *call.arguments]
        listed = [
            self.address_of * isinstance(each, Element) + self.expression(each)
            for each in given
        ]
        names = [*dict.fromkeys(map(self.array_name, call.on_device))]
        lends = bool(names) and all(map(self.may_use_device, call.on_device))
        twin = 2 if lends and self.accelerated else int(self.accelerated)
        line = f"{self.call_word}{call.name}({', '.join([str(twin), *listed])})"
        if not lends:
            return [line + self.line_end]
        head = self.directive("host_data", *clause("use_device", names))
        return head + self.enclose("host_data", [line + self.line_end])

    def fault(self, fault: Fault) -> list[str]:
        if not self.accelerated:
            return self.service(Service("doom", (Affine(int(bool(fault.absent))),)))
        if fault.absent:
            update = Clauses({"self": [Section(fault.absent)]})
            return self.statement(Standalone("update", update))
        return [self.stop]

    def scalar_parameters(self) -> list[Scalar]:
        types = self.program.types
        return [Scalar(a, types.get(a, "int")) for a in self.program.parameters]

    def is_fixed(self, pointer: Array) -> bool:
        """Whether it is a variable of its own that keeps its first target."""
        body = self.program.body
        moved = arrays_in([parts_of(Point, body), parts_of(Swap, body)])
        return not pointer.route and pointer not in moved

    def directive(self, *words: str) -> list[str]:
        return [" ".join([self.sentinel, *words])] if self.accelerated else []

    def reductions(self, pairs: Reductions) -> list[str]:
        names = (
            self.section(Section(each)) if isinstance(each, Array) else each.name
            for _, each in pairs
        )
        return [
            f"reduction({self.operator(op)}:{name})"
            for (op, _), name in zip(pairs, names, strict=True)
        ]

    def loop_clauses(self, directive: Directive) -> list[str]:
        sizes = {level: str(size) for level, size in directive.sizes.items()}
        if directive.static:
            sizes["gang"] = f"static:{directive.static}"
        return [
            *(f"{a}({sizes[a]})" if a in sizes else a for a in directive.levels),
            *filter(None, [directive.mode]),
            *([f"collapse({directive.collapse})"] if directive.collapse else []),
            *clause("tile", directive.tile),
            *clause("private", list(map(self.private, directive.private))),
            *self.reductions(directive.reductions),
        ]

    def clauses(self, clauses: Clauses) -> list[str]:
        words = clause("wait", clauses.waits) + clauses.others
        for name, sections in clauses.data.items():
            words += clause(name, list(map(self.section, sections)))
        return words + ([f"async({clauses.queue})"] if clauses.queue else [])

    def construct(self, construct: Construct) -> list[str]:
        words = [f"{SIZE_CLAUSES[a]}({size})" for a, size in construct.sizes.items()]
        words += self.clauses(construct.clauses)
        loop = construct.body[0]
        if construct.combined and isinstance(loop, Loop) and loop.directive:
            words = [construct.kind, "loop", *self.loop_clauses(loop.directive), *words]
            return self.directive(*words) + self.bare_loop(loop)
        words += self.reductions(construct.reductions)
        body = self.enclose(construct.kind, self.block(construct.body))
        return self.directive(construct.kind, *words) + body

    def test(self, left: Expression, right: Expression, relation: str = "<") -> str:
        sides = [f"({self.expression(side)})" for side in (left, right)]
        return f" {self.operator(relation)} ".join(sides)

    def statement(self, statement: Statement) -> list[str]:
        match statement:
            case Assign(target, value):
                text = f"{self.expression(target)} = {self.expression(value)}"
                return [text + self.line_end]
            case Accumulate():
                return [self.accumulation(statement) + self.line_end]
            case Atomic():
                return self.atomic(statement)
            case Guard(left, right, then, otherwise, relation):
                branches = indented(self.block(then)), indented(self.block(otherwise))
                return self.guard(self.test(left, right, relation), *branches)
            case While(conditions, body, label):
                tests = [self.test(*pair) for pair in conditions]
                lines = self.repeat(tests, indented(self.block(body)))
                return self.labelled(label, lines)
            case Leave(only_iteration, label):
                return [self.jump(statement) if label else self.leave[only_iteration]]
            case Return():
                return ["return" + self.line_end]
            case Point():
                return self.point(statement)
            case DeviceWrite(target, value):
                if self.accelerated:
                    return self.device_write(statement)
                return self.statement(Assign(target, value))
            case Service():
                return self.service(statement)
            case Fault():
                return self.fault(statement)
            case Outlined():
                return self.outlined(statement)
            case Swap():
                return self.swap(statement)
            case Construct():
                return self.construct(statement)
            case Standalone(kind, clauses):
                # The queues of a `wait` directive are spelled as its clause is.
                name = [] if kind == "wait" and clauses.waits else [kind]
                return self.directive(*name, *self.clauses(clauses))
        if not statement.directive:
            return self.bare_loop(statement)
        words = self.loop_clauses(statement.directive)
        return self.directive("loop", *words) + self.bare_loop(statement)

    def block(self, statements: list[Statement]) -> list[str]:
        return [line for statement in statements for line in self.statement(statement)]
