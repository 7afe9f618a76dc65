"""Finds the test programs, and reads what their comments ask of the runner.

A program passes if it exits with 0 and prints the line `ok`. A comment line may
change that:

  // FLAGS: -mp                more flags for the compiler
  // DEVICES: emulated nvidia  run on these only
  // ENV: NAME=VALUE           set a variable
  // PRINTS: REGEX             standard output has this exactly once
  // STOPS: REGEX              it fails, not by a signal, and prints this

In a pattern, @NEXT stands for the number of the next line.
"""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHARED_CASES = ROOT.parent / "shared" / "cases" / "right"

LANGUAGES = {
    ".c": "c",
    ".cpp": "c++",
    ".f": "fortran",
    ".f90": "fortran",
    ".F90": "fortran",
}
SETTING = re.compile(r"^\s*(?://|!) (FLAGS|DEVICES|ENV|PRINTS|STOPS): (.*)$")


@dataclass
class Expectation:
    """How to run a program, and what it must do. It is stored as JSON."""

    runs: list[list[str]] = field(default_factory=lambda: [[]])
    devices: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    prints: list[str] = field(default_factory=list)
    stops: list[str] = field(default_factory=list)


@dataclass
class Program:
    name: str
    sources: list[Path]
    flags: list[str] = field(default_factory=list)
    expectation: Expectation = field(default_factory=Expectation)
    # For an example: the target of the Makefile beside its sources.
    make_target: str = ""


def read_program(name: str, sources: list[Path]) -> Program:
    program = Program(name, sources)
    expectation = program.expectation
    for source in sources:
        for number, line in enumerate(source.read_text().splitlines(), start=1):
            if not (setting := SETTING.match(line)):
                continue
            key, text = setting[1], setting[2].replace("@NEXT", str(number + 1))
            if key == "FLAGS":
                program.flags += shlex.split(text)
            elif key == "DEVICES":
                expectation.devices += text.split()
            elif key == "ENV":
                variable, _, value = text.partition("=")
                expectation.environment[variable] = value
            elif key == "PRINTS":
                expectation.prints.append(text)
            else:
                expectation.stops.append(text)
    return program


def sources_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in LANGUAGES)


def programs_in(folder: Path, group: str) -> list[Program]:
    """Each source file is a program, and so is each folder of source files."""
    programs = [read_program(f"{group}/{s.name}", [s]) for s in sources_in(folder)]
    for path in sorted(folder.iterdir()):
        if path.is_dir() and (sources := sources_in(path)):
            programs.append(read_program(f"{group}/{path.name}", sources))
    return programs


def example(folder: str, target: str, runs: list[str]) -> Program:
    return Program(
        f"examples/{folder}",
        sources_in(ROOT / "examples" / folder),
        expectation=Expectation(runs=[run.split() for run in runs]),
        make_target=target,
    )


def all_programs() -> list[Program]:
    programs = []
    for group in sorted(HERE.iterdir()):
        if group.is_dir():
            programs += programs_in(group, group.name)
    programs += [
        example(
            "laplace",
            "laplace",
            [f"139 4 {way}" for way in ("plain", "collapse", "tile", "levels")],
        ),
        example(
            "mandelbrot",
            "mandelbrot",
            [f"203 {way}" for way in ("whole", "blocks", "queues")],
        ),
        example("fourier", "fourier", ["67"]),
        example("himeno", "himeno", ["1 kernels", "1 parallel"]),
        example(
            "fortran/laplace",
            "laplace",
            [
                f"139 4 {way}"
                for way in ("plain", "collapse", "tile", "levels", "arrays")
            ],
        ),
        example(
            "fortran/mandelbrot",
            "mandelbrot",
            [f"203 {way}" for way in ("whole", "blocks", "queues")],
        ),
        example("fortran/himeno", "himeno", ["1 kernels", "1 parallel"]),
        example("fortran/mg", "mg", ["S"]),
        example("fortran/cavity", "cavity", ["1 20", "1 20 2.0"]),
        example(
            "fortran/sweeps",
            "sweeps",
            [f"19 1 {way}" for way in ("chunks", "arrays", "lines")],
        ),
    ]
    if SHARED_CASES.is_dir():
        programs += programs_in(SHARED_CASES, "shared")
    return programs
