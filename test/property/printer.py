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
    Directive,
    Expression,
    Guard,
    Leave,
    Loop,
    Program,
    Reductions,
    Scalar,
    Section,
    Standalone,
    Statement,
    Swap,
    While,
)

SIZE_CLAUSES = {"gang": "num_gangs", "worker": "num_workers", "vector": "vector_length"}


def heading(seed: int) -> list[str]:
    """A file's first comments, which the runner reads."""
    # A CPU writes past its caches only what does not fit them.
    cache = "1KB" if seed % 2 else "32MB"
    return [
        f"Generated from seed {seed}.",
        f"ENV: GANGWAY_EMULATED_SEED={seed}",
        f"ENV: GANGWAY_CACHE_SIZE={cache}",
    ]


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

    def __init__(self, program: Program, accelerated: bool, style: str) -> None:
        self.program = program
        self.accelerated = accelerated
        self.name = f"{program.name}_{'accelerated' if accelerated else 'serial'}"
        # Picks among the ways to say the same thing, alike for both twins.
        self.style = Random(style)
        self.passed = [array for array in program.arrays if array.layout != "static"]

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
    def bare_loop(self, loop: Loop) -> list[str]: ...
    @abstractmethod
    def enclose(self, kind: str, body: list[str]) -> list[str]: ...

    def operator(self, op: str) -> str:
        return op

    def private(self, variable: Scalar | Array) -> str:
        return variable.name

    def array_name(self, array: Array) -> str:
        static = array.layout == "static"
        return f"{self.program.name}_{array.name}" if static else array.name

    def directive(self, *words: str) -> list[str]:
        return [" ".join([self.sentinel, *words])] if self.accelerated else []

    def reductions(self, pairs: Reductions) -> list[str]:
        return [f"reduction({self.operator(op)}:{each.name})" for op, each in pairs]

    def loop_clauses(self, directive: Directive) -> list[str]:
        sizes = directive.sizes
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

    def less(self, left: Expression, right: Expression) -> str:
        return f"({self.expression(left)}) < ({self.expression(right)})"

    def statement(self, statement: Statement) -> list[str]:
        match statement:
            case Assign(target, value):
                text = f"{self.expression(target)} = {self.expression(value)}"
                return [text + self.line_end]
            case Accumulate():
                return [self.accumulation(statement) + self.line_end]
            case Atomic():
                return self.atomic(statement)
            case Guard(left, right, then, otherwise):
                branches = indented(self.block(then)), indented(self.block(otherwise))
                return self.guard(self.less(left, right), *branches)
            case While(conditions, body):
                tests = [self.less(*pair) for pair in conditions]
                return self.repeat(tests, indented(self.block(body)))
            case Leave(only_iteration):
                return [self.leave[only_iteration]]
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
