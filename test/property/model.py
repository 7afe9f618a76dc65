"""Programs as plain data, in no particular language.

A program has one result, whatever the schedule, and it is the serial one. Every
value is a whole number that its type holds exactly, so that the order of a sum
cannot matter: data is never negative, and what an array stores for later use is
first reduced modulo `MODULUS`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from typing import Literal, TypeVar, get_args

MODULUS = 1009

Level = Literal["gang", "worker", "vector"]
LEVELS: tuple[Level, ...] = ("gang", "worker", "vector")
ReductionOp = Literal["+", "max", "min", "|", "&", "^"]
Relation = Literal["<", "<=", ">", ">=", "==", "!="]
Language = Literal["c", "cpp", "f90"]
# Mixed arithmetic has the later type, and at least `int`, as in C. Fortran has
# no unsigned types. Only atomic updates and `phases` touch complex numbers.
Type = Literal[
    "int8_t",
    "uint8_t",
    "int16_t",
    "uint16_t",
    "int",
    "uint32_t",
    "long",
    "uint64_t",
    "float",
    "double",
    "complex",
]
TYPES: tuple[Type, ...] = get_args(Type)
# The least and the greatest value of each type of integer.
RANGES: dict[Type, tuple[int, int]] = {
    "int8_t": (-(2**7), 2**7 - 1),
    "uint8_t": (0, 2**8 - 1),
    "int16_t": (-(2**15), 2**15 - 1),
    "uint16_t": (0, 2**16 - 1),
    "int": (-(2**31), 2**31 - 1),
    "uint32_t": (0, 2**32 - 1),
    "long": (-(2**63), 2**63 - 1),
    "uint64_t": (0, 2**64 - 1),
}
# linear: a pointer, indexed by hand. swapped: a linear one that `Swap` may
# change. variable: run-time extents. static: a global. private: declared in the
# program's function, or in a loop. pointer: another name for part of an array,
# or with no extents for one element. member: stored in the program's struct.
# object: a private one inside a type whose default values are `DEFAULTS`.
# gang: a scalar of each gang, which the serial twin keeps in one array.
Compared = Literal["linear", "swapped", "variable", "static"]
Layout = Literal[Compared, "private", "pointer", "member", "object", "gang"]
DEFAULTS = (3, 5)
# How a pointer or a member is reached: in the struct `rec` itself, through the
# pointers `prec`, `qrec` or `outer.in`, which all lead to it, through
# `outer.unset`, which leads nowhere, or in the table of pointers `rows`.
Route = Literal["", "rec", "prec", "qrec", "outer.in", "outer.unset", "outer", "rows"]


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
    route: Route = ""
    # Its place in `rows`.
    slot: int = 0


@dataclass(frozen=True)
class Element:
    array: Array
    subscripts: tuple[Expression, ...]


@dataclass(frozen=True)
class Scalar:
    name: str
    type: Type = "int"


@dataclass(frozen=True)
class Constant:
    """An integer of a given type, or a NaN."""

    value: float
    type: Type


@dataclass(frozen=True)
class Extreme:
    """Fortran's `maxval` or `minval`."""

    op: ReductionOp
    array: Array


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


Expression = (
    Affine | Element | Scalar | Constant | Extreme | Binary | Cast | InverseRoot | Call
)


@dataclass
class Assign:
    target: Element | Scalar
    value: Expression


@dataclass
class Accumulate:
    target: Element | Scalar
    op: ReductionOp
    value: Expression
    # Whether `max` or `min` is spelled so that it skips a NaN, or takes it.
    nans: Literal["", "skips", "takes"] = ""


@dataclass
class Atomic:
    target: Element | Scalar
    op: Literal["+", "|", "&", "^"]
    value: Expression
    # Gets the target's value from before.
    capture: Scalar | None = None


@dataclass
class Guard:
    """Runs `then` if `left` has the relation to `right`, and else `otherwise`."""

    left: Expression
    right: Expression
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)
    relation: Relation = "<"


@dataclass
class While:
    """Goes on while the left of each pair is less than its right."""

    conditions: list[tuple[Expression, Expression]]
    body: list[Statement]
    # See `Leave`.
    label: int = 0


@dataclass
class Leave:
    """Ends a loop, or only this iteration of it."""

    only_iteration: bool = False
    # That of the loop, or 0 for the innermost.
    label: int = 0


@dataclass
class Return:
    """Ends the innermost `Outlined`."""


@dataclass
class Point:
    """Makes a pointer lead to an element of `target`."""

    pointer: Array
    target: Array
    offset: int = 0
    # Only Fortran has others.
    stride: int = 1
    # In C and C++: a kernel finds the device's address, and the host keeps it.
    found: bool = False


@dataclass
class DeviceWrite:
    """Stores to the device's copy with `acc_memcpy_to_device`. If the array is a
    pointer in the struct, C reads the address from the device's copy of that."""

    target: Element
    value: Expression
    # In C and C++: the runtime does not hear of it, as with a CUDA kernel's store.
    is_foreign: bool = False


@dataclass
class Service:
    """Calls a routine of the harness, which learns first which twin it serves.
    Elements are passed by address, and the other arguments as `int`."""

    name: str
    arguments: tuple[Expression, ...]
    # Where it stores. That comes before the arguments.
    target: Element | None = None
    # A `host_data` around the call names these, where the language can.
    on_device: list[Array] = field(default_factory=list)


@dataclass
class Fault:
    """An error that ends the accelerated twin. The serial one only notes it."""

    # An array to update that is not present. With none, a kernel stops.
    absent: Array | None = None


@dataclass
class Swap:
    left: Array
    right: Array


Reductions = list[tuple[ReductionOp, Scalar | Array]]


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
    # The chunk of `gang(static:)`.
    static: str = ""


@dataclass
class Counter:
    """How a loop counts with an index of a given type."""

    type: Type
    # The index is compared with the loop's `last`. Fortran has `<=` and `>=`.
    relation: Relation
    # It is added or taken away, by the sign of the loop's `step`.
    amount: Expression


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
    counter: Counter | None = None
    # In Fortran, how else it may be written, since its iterations are independent.
    form: Literal["", "concurrent", "array"] = ""
    # See `Leave`.
    label: int = 0


@dataclass
class Outlined:
    """Statements that are printed as a routine and a call of it. What they use
    from outside becomes its parameters, by address if they change it."""

    name: str
    body: list[Statement] = field(default_factory=list)
    variables: list[Scalar | Array] = field(default_factory=list)
    # That of its `routine` directive. One for the host has none.
    level: Literal["", "seq", "vector"] = "seq"
    in_other_file: bool = False
    # In Fortran: it is a function, whose result is assigned to this array.
    result: Array | None = None


@dataclass
class Section:
    array: Array
    # The first subscript and the count along each axis; none for all of it.
    ranges: list[tuple[int, int]] = field(default_factory=list)
    # In Fortran, between the elements along the contiguous axis.
    stride: int = 1
    # It is one element, and is written with no colon.
    bare: bool = False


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
    is_settled: bool = False  # It gets no further directives or clauses.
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
    | Return
    | Swap
    | Point
    | DeviceWrite
    | Service
    | Fault
    | Loop
    | Outlined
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
    # The types of those that are not `int`.
    types: dict[str, Type] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    # The pointers, with their first targets.
    pointers: list[Point] = field(default_factory=list)
    # What the struct holds, other than pointers.
    members: list[Array] = field(default_factory=list)
    # In Fortran: the common block that holds the static arrays.
    common: str = ""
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


def common_type(left: Type, right: Type) -> Type:
    return TYPES[max(TYPES.index(left), TYPES.index(right), TYPES.index("int"))]


def type_of(value: Expression) -> Type:
    match value:
        case Affine() | InverseRoot():
            return "int"
        case Element() | Extreme():
            return value.array.type
        case Binary():
            return common_type(type_of(value.left), type_of(value.right))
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
    pending = [node]
    while pending:
        node = pending.pop()
        if node is None or isinstance(node, str | int):
            continue
        yield node
        if isinstance(node, list | tuple):
            pending += reversed(node)
        elif isinstance(node, dict):
            pending += reversed(node.values())
        elif is_dataclass(node) and not isinstance(node, Affine | Array | Scalar):
            pending += reversed(vars(node).values())


Part = TypeVar("Part")


def parts_of(kind: type[Part], node: object) -> list[Part]:
    return [part for part in parts(node) if isinstance(part, kind)]


def used(node: object) -> set[Array | Scalar]:
    return {part for part in parts(node) if isinstance(part, Array | Scalar)}


def written(node: object) -> set[Array | Scalar]:
    targets = [
        part.target
        for part in parts(node)
        if isinstance(part, Assign | Accumulate | Atomic | Service) and part.target
    ]
    return {each.array if isinstance(each, Element) else each for each in targets}


def declared(node: object) -> list[Scalar | Array]:
    """The temporaries that belong to the loops and routines in the node."""
    found: list[Scalar | Array] = []
    for part in parts(node):
        if isinstance(part, Loop | Outlined):
            found += part.variables
        elif isinstance(part, Directive):
            found += part.private
    return found


def arrays_in(node: object) -> list[Array]:
    """One for each name, in order, without the node's own temporaries."""
    own = declared(node)
    found = {each.name: each for each in parts_of(Array, node) if each not in own}
    return list(found.values())


def free_scalars(node: object) -> list[Scalar]:
    """The indices, parameters and other scalars that the node takes from outside."""
    names = [name for each in parts_of(Affine, node) for _, name in each.terms]
    names += [name for each in parts_of(Array, node) for name in each.extent_names]
    found = {each.name: each for each in [*map(Scalar, names), *parts_of(Scalar, node)]}
    own = {each.name for each in declared(node)}
    own |= {loop.index for loop in parts_of(Loop, node)}
    return [each for name, each in found.items() if name not in own]
