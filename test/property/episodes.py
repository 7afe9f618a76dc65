"""Draws short runs of steps that try the data runtime, with clauses of their own."""

from bodies import Block, BodyDrawer
from model import (
    Affine,
    Array,
    Assign,
    Binary,
    Clauses,
    Construct,
    Element,
    Expression,
    Loop,
    Scalar,
    Section,
    Standalone,
    Swap,
    index,
    modulo,
)


class EpisodeDrawer(BodyDrawer):
    # What the host has seen so far.
    seen: Scalar

    def observe(self, value: Expression) -> Assign:
        weighted = Binary("*", Affine(self.random.randint(2, 9)), self.seen)
        return Assign(self.seen, modulo(Binary("+", weighted, modulo(value))))

    def over(self, section: Section, statement: Assign) -> Block:
        """Host loops over the section. The statement's indices are `i` and `j`."""
        body: Block = [statement]
        for axis, (first, count) in reversed(list(enumerate(section.ranges))):
            step = section.stride if axis == len(section.ranges) - 1 else 1
            body = [
                Loop(
                    "ij"[axis],
                    Affine(first),
                    Affine(first + count - 1),
                    step,
                    body=body,
                )
            ]
        return body

    def movable(self, held: bool) -> list[Array]:
        pointers = [point.pointer for point in self.program.pointers]
        return [each for each in pointers if each.extents and bool(each.route) == held]

    def own_array(self, *extents: int) -> tuple[Array, Block, Block]:
        """An array that nothing else maps, with the host's filling and reading of it."""
        array = Array(self.new_name("w"), "private", extents)
        self.program.variables.append(array)
        self.bypasses_queues = True
        whole = Section(array, [(0, extent) for extent in extents])
        each = Element(array, tuple(map(index, "ij"[: len(extents)])))
        fill = Assign(each, modulo(Binary("+", self.seen, each.subscripts[-1])))
        return array, self.over(whole, fill), self.over(whole, self.observe(each))

    def use_gaps(self) -> Block:
        """A kernel maps and changes the columns between those of a mapped block."""
        rows, columns = self.few, self.random.randint(3, 9)
        array, fill, read = self.own_array(rows, columns)
        cut = self.random.randint(1, columns - 1)
        block = Section(array, [(0, rows), (0, cut)])
        gaps = Section(array, [(0, rows - 1), (cut, columns - cut)])
        each = Element(array, (index("i"), index("j")))
        change = self.over(gaps, Assign(each, Binary("+", each, self.hidden(3))))
        return [
            *fill,
            Standalone("enter data", Clauses({"copyin": [block]})),
            Construct("kernels", change, Clauses({"copy": [gaps]})),
            Standalone("exit data", Clauses({"copyout": [block]})),
            *read,
        ]

    def store_indirectly(self) -> Block:
        """A clause has no colon, and only the data shows that it means one element."""
        array, fill, read = self.own_array(self.trips)
        places, _, _ = self.own_array(self.few)
        place, held = (
            self.random.randrange(1, self.trips),
            Element(places, (index("i"),)),
        )
        clauses = {
            "copy": [Section(array, [(place, 1)], bare=True)],
            "copyin": [Section(places)],
        }
        every, one = Section(places, [(0, self.few)]), Element(array, (held,))
        change = self.over(every, Assign(one, Binary("+", one, self.hidden(3))))
        return [
            *fill,
            *self.over(every, Assign(held, self.hidden(place))),
            Construct("kernels", change, Clauses(clauses)),
            *read,
        ]

    def swap_on_queue(self) -> Block:
        """A queue swaps two pointers, while a kernel uses an array in two pieces."""
        left, right = self.random.sample(self.movable(True), 2)
        array, fill, read = self.own_array(2 * self.few)
        low, high = (Section(array, [(first, self.few)]) for first in (0, self.few))
        each, other = (Element(array, (index("i", k),)) for k in (0, self.few))
        pieces = Clauses({"copyin": [low], "copy": [high]})
        return [
            *fill,
            Construct("kernels", [Swap(left, right)], Clauses(queue=1)),
            Construct("kernels", self.over(low, Assign(other, each)), pieces),
            Standalone("wait"),
            *read,
        ]

    def set_result_often(self) -> Block:
        """Many kernels leave a value in one scalar, and the host reads the last."""
        result, count = self.new_result(1, "int"), self.random.randint(2, 20)
        array, fill, _ = self.own_array(count)
        whole = Section(array, [(0, count)])
        store = Assign(result, Element(array, (index("i"),)))
        kernel = Construct("kernels", [store], Clauses({"present": [whole]}))
        loop = Loop("i", Affine(0), Affine(count - 1), body=[kernel])
        return [
            *fill,
            Standalone("enter data", Clauses({"copyin": [whole]})),
            loop,
            self.observe(result),
            Standalone("exit data", Clauses({"delete": [whole]})),
        ]
