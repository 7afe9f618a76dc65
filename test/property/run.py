#!/usr/bin/env python3
"""Generates files of random programs, and checks each program against its serial
twin. Other arguments go to ../programs/run.py; without a step they are for `test`.

  run.py --seeds 1-50 --devices emulated
  run.py --kinds stencil,product --language cpp "--flags=-acc -fno-acc-NAME"
  run.py --seeds 7 --programs 12 --keep /tmp/sources
  run.py --seeds 1-20 build FOLDER

A failure in `seed7.c` that names `stencil12` comes back alone with
`--seeds 7 --programs 12 --kinds stencil`.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from model import Program
from nests import NestDrawer
from patterns import PatternDrawer
from print_c import CPrinter
from print_cxx import CxxPrinter
from print_fortran import FortranPrinter
from sequences import CycleDrawer, SequenceDrawer

RUNNER = Path(__file__).resolve().parents[1] / "programs" / "run.py"
PRINTERS = {
    "c": CPrinter.print_file,
    "cpp": CxxPrinter.print_file,
    "f90": FortranPrinter.print_file,
}
# Each kind is drawn by the method of its name.
DRAWERS: dict[str, Callable[[Random, str, float], Any]] = {
    "nest": NestDrawer,
    **dict.fromkeys(["sequence", "jacobi", "download"], SequenceDrawer),
    "neighbouring": SequenceDrawer,
    **dict.fromkeys(["stencil", "in_place", "product", "pairs", "rows"], PatternDrawer),
    **dict.fromkeys(["histogram", "columns", "short", "divergent"], PatternDrawer),
    **dict.fromkeys(["records", "transpose", "exchanges", "updates"], PatternDrawer),
    "cycle": CycleDrawer,
}
USUAL_KINDS = [*DRAWERS, "nest", "stencil", "nest"]


def numbers(text: str) -> list[int]:
    """Reads a list such as `3,10-20`."""
    result: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        result += range(int(first), int(last or first) + 1)
    return result


def kinds(text: str) -> list[str]:
    if not set(text.split(",")) <= set(DRAWERS):
        raise argparse.ArgumentTypeError(f"choose among {','.join(DRAWERS)}")
    return text.split(",")


def draw(seed: int, number: int, options: argparse.Namespace) -> Program:
    """Each program has its own stream, so that it can be drawn again alone."""
    kind = options.kinds[(number - 1) % len(options.kinds)]
    drawer = DRAWERS[kind](Random(f"{seed}/{number}"), f"{kind}{number}", options.scale)
    program: Program = getattr(drawer, kind)()
    return program


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--seeds", type=numbers, default="1-2", help="a file each (default: 1-2)")
    add("--programs", type=numbers, default="1-32", help="of each (default: 1-32)")
    add("--kinds", type=kinds, default=USUAL_KINDS, help=",".join(DRAWERS))
    add("--scale", type=int, default=1, help="multiplies the grids' points, up to 200")
    add("--language", choices=PRINTERS, default="c", help="(default: c)")
    add("--keep", type=Path, metavar="FOLDER", help="also leave the sources here")
    options, rest = parser.parse_known_args()
    if not {"build", "test"} & set(rest):
        rest.insert(0, "test")

    with tempfile.TemporaryDirectory() as scratch:
        sources = Path(scratch) / "property"
        for seed in options.seeds:
            programs = [draw(seed, number, options) for number in options.programs]
            text = PRINTERS[options.language](seed, programs)
            for folder in filter(None, [sources, options.keep]):
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"seed{seed}.{options.language}").write_text(text)
        status = subprocess.call([sys.executable, RUNNER, *rest, "--sources", sources])
    return status


if __name__ == "__main__":
    sys.exit(main())
