"""Programs as plain data, in no particular language.

A program has one result, whatever the schedule, and it is the serial one. Every
value is a whole number that its type holds exactly, so that the order of a sum
cannot matter: data is never negative, and what an array stores for later use is
first reduced modulo `MODULUS`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from typing import Literal

MODULUS = 1009

Level = Literal["gang", "worker", "vector"]
LEVELS: tuple[Level, ...] = ("gang", "worker", "vector")
ReductionOp = Literal["+", "max", "min", "|", "&", "^"]
Type = Literal["int", "long", "float", "double"]
# Mixed arithmetic has the later type.
TYPES: tuple[Type, ...] = ("int", "long", "float", "double")
# linear: a pointer, indexed by hand. swapped: a linear one that `Swap` may
# change. variable: run-time extents. static: a global. private: declared in the
# program's function, or in a loop.
Layout = Literal["linear", "swapped", "variable", "static", "private"]


@dataclass(frozen=True)
class Affine:
    """A constant plus multiples of loop indices and of the program's parameters."""

    constant: int = 0
    terms: tuple[tuple[int, str], ...] = ()

    def plus(self, amount: int) -> Affine:
        return Affine(self.constant + amount, self.terms)


@dataclass(frozen=True)
class Array:
    """Subscripts count from 0, and the last one is contiguous."""

    name: str
    layout: Layout
    extents: tuple[int, ...]
    # The parameters that hold the extents, unless those are constants.
    extent_names: tuple[str, ...] = ()
    type: Type = "int"
    # It starts with irregular values below this.
    limit: int = MODULUS
    # It starts with running sums of such values, from 0.
    cumulative: bool = False


@dataclass(frozen=True)
class Element:
    array: Array
    subscripts: tuple[Expression, ...]


@dataclass(frozen=True)
class Scalar:
    name: str
    type: Type = "int"


@dataclass(frozen=True)
class Binary:
    # The left side of `/` and `%` is an integer, and never negative.
    op: Literal["+", "-", "*", "/", "%", "^", "|", "&", "max", "min"]
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Cast:
    type: Type
    value: Expression


@dataclass(frozen=True)
class InverseRoot:
    """The bits of 1/sqrtf(value), scaled to an integer. The value is at least 1."""

    value: Expression


@dataclass(frozen=True)
class Call:
    routine: Routine
    arguments: tuple[Expression, ...]


Expression = Affine | Element | Scalar | Binary | Cast | InverseRoot | Call


@dataclass
class Assign:
    target: Element | Scalar
    value: Expression


@dataclass
class Accumulate:
    target: Element | Scalar
    op: ReductionOp
    value: Expression


@dataclass
class Atomic:
    target: Element
    op: Literal["+", "|", "&", "^"]
    value: Expression
    # Gets the target's value from before.
    capture: Scalar | None = None


@dataclass
class Guard:
    """Runs `then` if `left` < `right`, and else `otherwise`."""

    left: Expression
    right: Expression
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)


@dataclass
class While:
    """Goes on while the left of each pair is less than its right."""

    conditions: list[tuple[Expression, Expression]]
    body: list[Statement]


@dataclass
class Leave:
    """Ends the innermost loop, or only this iteration of it."""

    only_iteration: bool = False


@dataclass
class Swap:
    left: Array
    right: Array


Reductions = list[tuple[ReductionOp, Scalar]]


@dataclass
class Directive:
    levels: list[Level] = field(default_factory=list)
    # Under `kernels` only.
    sizes: dict[Level, int] = field(default_factory=dict)
    mode: Literal["", "seq", "auto", "independent"] = ""
    collapse: int = 0
    tile: list[int] = field(default_factory=list)
    private: list[Scalar | Array] = field(default_factory=list)
    reductions: Reductions = field(default_factory=list)


@dataclass
class Loop:
    index: str
    # Both are included, and `step` may be negative.
    first: Expression
    last: Expression
    step: int = 1
    directive: Directive | None = None
    body: list[Statement] = field(default_factory=list)
    # Temporaries that are declared in its body.
    variables: list[Scalar | Array] = field(default_factory=list)


@dataclass
class Section:
    array: Array
    # The first subscript and the count along each axis; none for all of it.
    ranges: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Clauses:
    """What constructs and standalone directives have alike."""

    data: dict[str, list[Section]] = field(default_factory=dict)
    queue: int | None = None
    waits: list[int] = field(default_factory=list)
    # Spelled alike in every language.
    others: list[str] = field(default_factory=list)


@dataclass
class Construct:
    kind: Literal["parallel", "kernels", "serial", "data"]
    body: list[Statement] = field(default_factory=list)
    clauses: Clauses = field(default_factory=Clauses)
    # Its `num_gangs`, `num_workers` and `vector_length`.
    sizes: dict[Level, int] = field(default_factory=dict)
    # Whether it shares a directive with the only loop in it.
    combined: bool = False
    reductions: Reductions = field(default_factory=list)


@dataclass
class Standalone:
    kind: Literal["enter data", "exit data", "update", "wait"]
    clauses: Clauses = field(default_factory=Clauses)


Statement = (
    Assign
    | Accumulate
    | Atomic
    | Guard
    | While
    | Leave
    | Swap
    | Loop
    | Construct
    | Standalone
)


@dataclass(eq=False)
class Routine:
    """A function of scalars. Its first variable is its result."""

    name: str
    parameters: list[Scalar]
    variables: list[Scalar]
    body: list[Statement]


@dataclass
class Program:
    name: str
    # Integers that the compiler cannot see.
    parameters: dict[str, int] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    # Each is passed the memory of another, where the language allows it.
    aliases: dict[Array, Array] = field(default_factory=dict)
    # Scalars that go in and come out, with their first values.
    results: dict[Scalar, int] = field(default_factory=dict)
    # Temporaries that are declared outside every loop.
    variables: list[Scalar | Array] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)


INDICES = "ijklqs"


def index(name: str, shift: int = 0) -> Affine:
    return Affine(shift, ((1, name),))


def plus(value: Expression, amount: int) -> Expression:
    if isinstance(value, Affine):
        return value.plus(amount)
    if isinstance(value, Binary) and value == Binary("+", value.left, Affine(-amount)):
        return value.left
    return Binary("+", value, Affine(amount))


def type_of(value: Expression) -> Type:
    match value:
        case Affine() | InverseRoot():
            return "int"
        case Element():
            return value.array.type
        case Binary():
            return max(type_of(value.left), type_of(value.right), key=TYPES.index)
        case Call():
            return value.routine.variables[0].type
    return value.type


def cast(wanted: Type, value: Expression) -> Expression:
    return value if type_of(value) == wanted else Cast(wanted, value)


def modulo(value: Expression, modulus: int = MODULUS) -> Expression:
    whole = cast("int", value) if type_of(value) in ("float", "double") else value
    return Binary("%", whole, Affine(modulus))


def parts(node: object) -> Iterator[object]:
    """The node, and all that is inside it."""
    yield node
    if is_dataclass(node):
        node = vars(node)
    if isinstance(node, dict):
        node = list(node.values())
    if isinstance(node, list | tuple):
        for part in node:
            yield from parts(part)


def used(node: object) -> set[Array | Scalar]:
    return {part for part in parts(node) if isinstance(part, Array | Scalar)}


def written(node: object) -> set[Array | Scalar]:
    targets = [
        part.target
        for part in parts(node)
        if isinstance(part, Assign | Accumulate | Atomic)
    ]
    return {each.array if isinstance(each, Element) else each for each in targets}
