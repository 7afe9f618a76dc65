"""Damages bytes, lists of words and JSON values a little at a time."""

import struct
from collections.abc import Iterator
from random import Random
from typing import Any

EDGES = [0, 1, -1, 2, 255, 65536, 2**31 - 1, 2**31, 2**32, 2**59, 2**63 - 1, -(2**63)]
TEXTS = ["", " ", "%s%n", "</script>", "\0", "\n", '"', "é\u202e", "x" * 5000, "../x"]


def damage_bytes(random: Random, data: bytes, first: int, end: int) -> bytes:
    """Keeps the length, and changes only what is between `first` and `end`."""
    result = bytearray(data)
    for _ in range(random.choice([1, 1, 1, 2, 8])):
        # Headers are short, and matter most.
        last = min(end, first + random.choice([32, 256, end])) - 8
        at = random.randint(first, last)
        edge = struct.pack("<q", random.choice(EDGES))
        match random.randrange(3):
            case 0:
                result[at] ^= 1 << random.randrange(8)
            case 1:
                at, size = at - (at - first) % 4, random.choice([4, 8])
                result[at : at + size] = edge[:size]
            case _:
                size = random.randint(1, min(64, end - at))
                result[at : at + size] = random.randbytes(size)
    return bytes(result)


def damage_words(random: Random, words: list[str], others: list[str]) -> list[str]:
    result = list(words)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        at, size = random.randint(0, len(result)), random.choice([1, 1, 1, 3])
        result[at : at + size] = random.choice(
            [
                [],
                [random.choice(others)],
                [random.choice(others), *result[at : at + size]],
                result[at : at + size] * 2,
                result[at : at + size][::-1],
            ]
        )
    return result


def slots_in(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each list or object in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots_in(value[key])


def damage_json(random: Random, value: Any) -> None:
    """Most changes keep the type, so as to get past the first checks."""
    for _ in range(random.choice([1, 1, 2, 5])):
        home, key = random.choice(list(slots_in(value)))
        old = home[key]
        if random.random() < 0.1:
            del home[key]
        elif random.random() < 0.05:
            home[key] = random.choice([None, 1.5, "", [], {}, True])
        elif isinstance(old, bool):
            home[key] = not old
        elif isinstance(old, int):
            home[key] = random.choice([*EDGES, *range(12), old + 1, old - 1])
        elif isinstance(old, str):
            home[key] = random.choice(TEXTS)
        elif isinstance(old, list):
            home[key] = random.choice([[], old[:1], old[::-1], old * 2])
