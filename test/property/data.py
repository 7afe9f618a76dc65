"""Gives a program its data clauses and queues, which change no result."""

from drawer import Drawer
from model import (
    INDICES,
    Affine,
    Array,
    Clauses,
    Construct,
    Element,
    Expression,
    Guard,
    Loop,
    Program,
    Scalar,
    Section,
    Service,
    Standalone,
    Statement,
    Swap,
    parts,
    used,
    written,
)


def steps_in(body: list[Statement]) -> list[tuple[list[Statement], Statement]]:
    """Directives, and host code that holds none, each with the list it is in."""
    steps = []
    for statement in body:
        if isinstance(statement, Loop | Guard) and any(
            isinstance(part, Clauses) for part in parts(statement)
        ):
            inner = statement.body if isinstance(statement, Loop) else statement.then
            steps += steps_in(inner)
        else:
            steps.append((body, statement))
    return steps


def changed(step: Statement) -> set[Array | Scalar]:
    return (
        used(step) if isinstance(step, Standalone | Swap | Service) else written(step)
    )


def use_queues(drawer: Drawer, body: list[Statement]) -> None:
    """Puts directives on queues. Each step then waits for every queue that has
    a step in conflict with it, earlier or later, since they may be in a loop."""
    random, steps = drawer.random, steps_in(body)
    choices: list[list[int | None]] = [[1], [1], [1, 2], [1, 2, 3], [1, 2, None]]
    queues = random.choice(choices)
    queued = []
    for _, step in steps:
        if isinstance(step, Construct | Standalone):
            step.clauses.queue = random.choice(queues)
            if step.clauses.queue:
                queued.append((step.clauses.queue, used(step), changed(step)))
    shared = {*drawer.program.arrays, *drawer.program.results}
    for home, step in steps:
        clauses = step.clauses if isinstance(step, Construct | Standalone) else None
        uses, changes = used(step) & shared, changed(step) & shared
        on_host, on_device = set(), set()
        for queue, other_uses, other_changes in queued:
            for variable in (uses & other_changes) | (changes & other_uses):
                # A scalar is read when the directive is met.
                if not clauses or isinstance(variable, Scalar):
                    on_host.add(queue)
                elif queue != clauses.queue:
                    on_device.add(queue)
        waits = [Clauses(waits=sorted(on_host))] if on_host else []
        if clauses and (others := sorted(on_device - on_host)):
            if drawer.chance(0.6):
                clauses.waits = others
            else:
                waits.append(Clauses(queue=clauses.queue, waits=others))
        place = next(k for k, each in enumerate(home) if each is step)
        home[place:place] = [Standalone("wait", wait) for wait in waits]


def sections(arrays: list[Array]) -> list[Section]:
    return [Section(array) for array in arrays]


def map_data(
    drawer: Drawer,
    body: list[Statement],
    discarded: tuple[Array, ...] = (),
    queued: bool | None = None,
) -> Program:
    """Finishes the program. Where the host touches an array between constructs,
    `body` updates it. `discarded` are not copied out, though kernels change them.
    `queued` says whether to use queues, if that is not left to chance."""
    program, random = drawer.program, drawer.random
    constructs = [step for _, step in steps_in(body) if isinstance(step, Construct)]
    changes = written(body) | {*program.aliases, *program.aliases.values()}
    changes |= {array for array in program.arrays if array.layout == "swapped"}
    inputs = [a for a in program.arrays if a not in changes and drawer.chance(0.8)]
    inputs += [array for array in discarded if array not in inputs]
    outputs = [array for array in program.arrays if array not in inputs]
    copies = {"copyin": sections(inputs), "copy": sections(outputs)}

    ways = ["structured", "structured", "dynamic"]
    if len(body) == 1 and isinstance(body[0], Construct):
        ways += ["clauses", "clauses", "implicit"]
    way = random.choice(ways) if program.arrays else "clauses"
    for construct in constructs:
        if construct.kind == "serial":
            results = [each.name for each in program.results if each in used(construct)]
            construct.clauses.others += [f"copy({name})" for name in results]
        if way == "clauses":
            construct.clauses.data = copies
        elif way == "implicit":
            construct.clauses.data = {"copy": sections(unbounded(program, construct))}
        elif drawer.chance(0.3):
            here = used(construct)
            named_here = sections([a for a in program.arrays if a in here])
            construct.clauses.data = {random.choice(["present", "copy"]): named_here}
        elif drawer.chance(0.3):
            construct.clauses.others.append("default(present)")

    # Queues are ordered by the names of arrays.
    queued = drawer.chance(0.35) if queued is None else queued
    if queued and not (program.aliases and len(constructs) > 1):
        use_queues(drawer, body)
        body.append(Standalone("wait"))
    if way == "structured":
        body = [Construct("data", body, Clauses(copies))]
    elif way == "dynamic":
        body = [*enter(drawer), *body, *leave(drawer, inputs, outputs)]
    program.body = body
    return program


def unbounded(program: Program, construct: Construct) -> list[Array]:
    """The arrays of which the compiler need not know how much to copy."""

    def is_fixed(bound: Expression) -> bool:
        return isinstance(bound, Affine) and not any(
            name in INDICES for _, name in bound.terms
        )

    def bounds_one_index(guard: Guard) -> bool:
        sides = guard.left, guard.right
        return all(isinstance(each, Affine) for each in sides) and any(
            map(is_fixed, sides)
        )

    inside = list(parts(construct))
    regular = not program.aliases and all(
        is_fixed(part.first) and is_fixed(part.last)
        for part in inside
        if isinstance(part, Loop)
    )
    indirect = {
        part.array
        for part in inside
        if isinstance(part, Element)
        and not all(isinstance(each, Affine) for each in part.subscripts)
    }
    # Any other test may be what keeps a subscript within its array.
    doubtful = indirect | used(
        [
            [part.then, part.otherwise]
            for part in inside
            if isinstance(part, Guard) and not bounds_one_index(part)
        ]
    )
    return [
        array
        for array in program.arrays
        if array.layout != "static" and (array in doubtful or not regular)
    ]


def enter(drawer: Drawer) -> list[Statement]:
    arrays = sections(drawer.program.arrays)
    if drawer.chance(0.6):
        return [Standalone("enter data", Clauses({"copyin": arrays}))]
    return [
        Standalone("enter data", Clauses({"create": arrays}, queue=4)),
        Standalone("update", Clauses({"device": arrays}, queue=4)),
        Standalone("wait", Clauses(waits=[4])),
    ]


def leave(drawer: Drawer, inputs: list[Array], outputs: list[Array]) -> list[Statement]:
    if outputs and drawer.chance(0.4):
        return [
            Standalone("update", Clauses({"self": sections(outputs)})),
            Standalone("exit data", Clauses({"delete": sections(inputs + outputs)})),
        ]
    data = {"copyout": sections(outputs), "delete": sections(inputs)}
    return [Standalone("exit data", Clauses(data))]
