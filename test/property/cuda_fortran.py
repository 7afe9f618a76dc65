"""Spells as `!$cuf kernel do` those loops of a printed program that have that twin.
The other directives stay, since the two kinds share their data."""

import re

from openmp import CLAUSE, MAPS

LOOP = re.compile(r"( *)!\$acc (parallel loop|kernels loop independent)\b(.*)")
COUNTED = re.compile(r" *do \w+ = .*")
# A `cuf` loop chooses its own sizes, and finds present data by itself.
NEEDLESS = ("independent", "vector_length", "num_workers", "present", "default")


def twin_of(clauses: str) -> tuple[str, str] | None:
    """Gives the directive, and the clauses for a `data` construct around it."""
    depth, reductions, data = "1", "", ""
    found = CLAUSE.findall(clauses)
    for clause, arguments in found:
        if clause == "collapse" and arguments.isdigit():
            depth = arguments
        elif clause == "reduction" and "(" not in arguments:
            reductions += f" reduce({arguments})"
        elif clause in MAPS and "async" not in dict(found):
            data += f" {clause}({arguments})"
        # The loop starts after all queues, so it needs none of its own.
        elif clause not in (*NEEDLESS, "gang", "vector", "async"):
            return None
    return f"kernel do({depth}) <<<*, *>>>{reductions}", data


def respell(source: str) -> str:
    lines = source.split("\n")
    for number, line in enumerate(lines):
        found = LOOP.fullmatch(line)
        if not found or not COUNTED.fullmatch(lines[number + 1]):
            continue
        if not (twin := twin_of(found[3])):
            continue
        indent, (words, data) = found[1], twin
        lines[number] = f"{indent}!$cuf {words}"
        if data:
            lines[number] = f"{indent}!$acc data{data}\n{lines[number]}"
            lines[lines.index(f"{indent}end do", number)] += f"\n{indent}!$acc end data"
    return "\n".join(lines)
