#!/usr/bin/env python3
"""Input at each stated limit compiles, and input far past it gets one error."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import which

from harness import compiler_for, execute, judge, parse, parser_for, require, succeed


def in_c(directives: str, loops: int = 1, value: str = "1", before: str = "") -> str:
    nest = "".join(f"for (int i{k} = 0; i{k} < n; i{k}++)\n" for k in range(loops))
    pragmas = "".join(f"#pragma acc {line}\n" for line in directives.splitlines())
    return (
        f"void f(int n, double *a) {{\n{before}\n{pragmas}{nest}a[i0] += {value};}}\n"
    )


def in_fortran(directives: str, loops: int = 1) -> str:
    lines = directives.splitlines()
    return "\n".join(
        [
            *("subroutine f(n, a)", "real a(n)", *(f"!$acc {line}" for line in lines)),
            *(f"do i{k} = 1, n" for k in range(loops)),
            *("a(i0) = a(i0) + 1", *["end do"] * loops),
            *(*["!$acc end data"] * (len(lines) - 1), "end\n"),
        ]
    )


def with_scalars(count: int) -> str:
    names = [f"s{k}" for k in range(count)]
    before = "".join(f"double {name} = a[{k}];" for k, name in enumerate(names))
    sums = "".join(f"a[i0] += {name};" for name in names)
    return in_c("serial", value=f"({{ {sums} 1; }})", before=before)


def cases_in(
    write: Callable[..., str],
) -> dict[str, tuple[Callable[[int], str], int, int]]:
    """By the error's words: a source of any size, the limit, and a size past it."""
    return {
        "64 nested brackets": (
            lambda n: write(f"serial loop async{'(' * n}1{')' * n}"),
            64,
            50000,
        ),
        "4096 clauses": (
            lambda n: write(f"serial loop wait({','.join('1' * n)})"),
            4096,
            50000,
        ),
        "256 constructs": (
            lambda n: write("data copy(n)\n" * n + "serial loop"),
            256,
            3000,
        ),
        "32 nested loops": (lambda n: write("serial loop", n), 32, 200),
    }


def check(
    suffix: str, words: str, write: Callable[[int], str], most: int, past: int
) -> None:
    source = Path(f"input{suffix}")
    command = [
        compiler_for(source),
        "-acc",
        "-O0",
        "-fno-color-diagnostics",
        "-c",
        str(source),
    ]
    source.write_text(write(most))
    succeed(*command)
    source.write_text(write(past))
    outcome = execute(*command, timeout=60)
    pattern = rf"{source}:\d+:(\d+:)? (fatal )?error: there are more than {words}"
    require(outcome.status == 1, f"exit status {outcome.status}", outcome)
    require(len(re.findall(pattern, outcome.text)) == 1, "not that one error", outcome)


def check_tuning_file() -> None:
    Path("input.c").write_text(in_c("parallel loop"))
    with Path("gangway.tune").open("w") as file:
        file.truncate((16 << 20) + 1)
    outcome = execute("gwcc", "-acc", "-c", "input.c")
    require(outcome.status == 1, f"exit status {outcome.status}", outcome)
    require(re.search("gangway.tune.*over 16 MiB", outcome.text), "no cause", outcome)


def main() -> int:
    options = parse(parser_for(__doc__))
    languages = {".c": cases_in(in_c) | {"32764 bytes": (with_scalars, 600, 4200)}}
    if which("gwfortran"):
        languages[".f90"] = cases_in(in_fortran)
    cases = [
        (f"{words} in {suffix}", partial(check, suffix, words, *case))
        for suffix, table in languages.items()
        for words, case in table.items()
    ]
    return judge([*cases, ("tuning file", check_tuning_file)], options.filter)


if __name__ == "__main__":
    sys.exit(main())
