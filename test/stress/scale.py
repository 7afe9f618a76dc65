#!/usr/bin/env python3
"""Compiles a file of kernels, and one with ten times as many. The peak of memory
may grow by at most half as much again, and with --timed the CPU time too."""

import os
import sys
from functools import partial
from pathlib import Path
from shutil import which

from harness import compiler_for, judge, parse, parser_for, require

MOST_GROWTH = 15
C_KERNELS = [
    "#pragma acc parallel loop\nfor (int i = 0; i < n; i++) a[i] += {k} * b[i];\n",
    "#pragma acc parallel loop reduction(+:s)\nfor (int i = 0; i < n; i++) s += a[i] + {k};\n",
    "#pragma acc kernels\nfor (int i = 1; i < n; i++) b[i] = a[i] - {k} * a[i - 1];\n",
]
FORTRAN_KERNELS = [
    "!$acc parallel loop\ndo i = 1, n\na(i) = a(i) + {k} * b(i)\nend do\n",
    "!$acc parallel loop reduction(+:s)\ndo i = 1, n\ns = s + a(i) + {k}\nend do\n",
    "!$acc kernels\nb(2:n) = a(2:n) - {k} * a(1:n - 1)\n!$acc end kernels\n",
]
C_PROCEDURE = """double f{k}(int n, double *a, double *b) {{
double s = 0;
#pragma acc data copy(a[0:n], b[0:n])
{{
{kernels}}}
return s;
}}
"""
FORTRAN_PROCEDURE = """subroutine f{k}(n, a, b, s)
real(8) a(n), b(n), s
!$acc data copy(a, b)
{kernels}!$acc end data
end
"""
LANGUAGES = {
    ".c": (C_PROCEDURE, C_KERNELS),
    ".f90": (FORTRAN_PROCEDURE, FORTRAN_KERNELS),
}


def write_kernels(suffix: str, count: int, each: int) -> Path:
    """`each` go in one procedure."""
    procedure, kinds = LANGUAGES[suffix]
    kernels = [kinds[k % len(kinds)].format(k=k + 2) for k in range(count)]
    source = Path(f"kernels{suffix}")
    source.write_text(
        "".join(
            procedure.format(k=k, kernels="".join(kernels[k : k + each]))
            for k in range(0, count, each)
        )
    )
    return source


def measure(source: Path, level: str) -> tuple[float, float]:
    """CPU seconds and peak MiB."""
    command = [compiler_for(source), "-acc", f"-O{level}", "-c", str(source)]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    require(status == 0, "it did not compile")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare(suffix: str, is_one: bool, few: int, level: str, timed: bool) -> None:
    (time, memory), (more_time, more_memory) = (
        measure(write_kernels(suffix, count, count if is_one else 5), level)
        for count in (few, 10 * few)
    )
    print(
        f"{suffix}, {'one procedure' if is_one else '5 a procedure'}: "
        f"{few} kernels {time:.1f} s, {memory:.0f} MiB; "
        f"{10 * few} kernels {more_time:.1f} s, {more_memory:.0f} MiB",
        flush=True,
    )
    require(more_memory < MOST_GROWTH * memory, "memory grows too fast")
    require(not timed or more_time < MOST_GROWTH * time, "time grows too fast")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--kernels", type=int, default=100, help="in the smaller file")
    parser.add_argument("-O", dest="level", default="2", help="(default: 2)")
    parser.add_argument("--timed", action="store_true")
    options = parse(parser)
    settings = options.kernels, options.level, options.timed
    cases = [
        (f"{suffix} {name}", partial(compare, suffix, name == "together", *settings))
        for suffix in LANGUAGES
        if which(compiler_for(f"kernels{suffix}"))
        for name in ("apart", "together")
    ]
    return judge(cases, options.filter)


if __name__ == "__main__":
    sys.exit(main())
