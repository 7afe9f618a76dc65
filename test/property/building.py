"""Builds generated programs, many to a binary. One that does not compile is set
aside with its message, and the others are built without it."""

import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import cuda_fortran
import openmp
from model import Language, Program
from print_c import CPrinter
from print_cxx import CxxPrinter
from print_fortran import FortranPrinter
from printer import HEADING
from schedules import flags_for, steps_taken

HERE = Path(__file__).resolve().parent
PRINTERS = {
    "c": CPrinter.print_files,
    "cpp": CxxPrinter.print_files,
    "f90": FortranPrinter.print_files,
}
COMPILERS = {"c": "gwcc", "cpp": "gwc++", "f90": "gwfortran"}

# What -Minfo says of each step that the summary counts.
STEPS = {
    "hoisted": "Loop interchanged with",
    "cut": "Each lane keeps only its own part",
    "contracted": "is replaced by a scalar",
    "windows": "Inner loops keep in registers",
    "staged": "the rows that lanes walk along",
}


@dataclass
class Batch:
    """The programs in one binary. It is stored as JSON beside that."""

    seed: int
    language: Language
    names: list[str]
    binary: str = ""
    # Why they did not compile.
    fault: str = ""
    # The programs in which -Minfo says that neighbouring constructs may run as
    # one, and that the loops of one construct are fused.
    joined: list[str] = field(default_factory=list)
    fused: list[str] = field(default_factory=list)
    # For each program, the keys of `STEPS` that it took.
    steps: dict[str, list[str]] = field(default_factory=dict)
    # If the steps were drawn, the names of those that some kernel took.
    drawn: list[str] | None = None


class CompileError(Exception):
    pass


def mpi_flags() -> list[str]:
    return shlex.split(subprocess.check_output(["mpicc", "-show"], text=True))[1:]


def write_sources(
    folder: Path,
    seed: int,
    language: Language,
    programs: list[Program],
    flags: list[str],
) -> list[Path]:
    """Returns them in the order to compile them."""
    folder.mkdir(parents=True, exist_ok=True)
    files = PRINTERS[language](seed, programs)
    for name, text in files.items():
        mixed = cuda_fortran.respell(text) if "-cuda" in flags else text
        mixed = openmp.respell(mixed) if "-mp=gpu" in flags else mixed
        (folder / name).write_text(mixed)
    return [folder / name for name in files]


def programs_at(lines: list[int], source: Path) -> list[str]:
    """The names of the programs that hold these lines."""
    names, current = [], ""
    for number, text in enumerate(source.read_text().splitlines(), start=1):
        if heading := re.fullmatch(rf"(?://|!) {HEADING}(\w+)", text):
            current = heading[1]
        if number in lines:
            names.append(current)
    return names


def steps_in(report: str) -> dict[str, list[str]]:
    """The report has a heading for each function, and indents the rest."""
    steps: dict[str, list[str]] = {}
    for part in re.split(r"\n(?=\S)", report):
        if name := re.search(r"([a-z_]+\d+)_accelerated", part.partition("\n")[0]):
            taken = [step for step, words in STEPS.items() if words in part]
            steps.setdefault(name[1], []).extend(taken)
    return steps


@dataclass
class Builder:
    compilers: Path
    flags: list[str]
    language: Language
    # Gets the binaries.
    folder: Path
    # Holds the harness, which is compiled once.
    scratch: Path
    timeout: float
    draws_steps: bool
    # Empty if the harness is built without MPI.
    mpi: list[str]

    def execute(
        self, language: Language, arguments: list[str | Path], folder: Path
    ) -> str:
        command = [self.compilers / COMPILERS[language], *arguments]
        try:
            result = subprocess.run(
                command,
                cwd=folder,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self.timeout,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise CompileError(f"the compiler ran past {self.timeout:g} s") from error
        if result.returncode != 0:
            errors = re.findall(
                r".*(?:error|Assertion).*", result.stderr, re.IGNORECASE
            )
            raise CompileError("\n".join(errors) or result.stderr)
        return result.stdout + result.stderr

    def build_harness(self) -> None:
        flags = ["-acc", "-O1", "-w", "-c", *self.mpi, *["-DWITH_MPI"] * bool(self.mpi)]
        sources = [HERE / "harness.c", HERE / "services.c"]
        self.execute("c", [*flags, *sources], self.scratch)
        if self.language == "f90":
            self.execute(
                "f90", ["-c", HERE / "harness.f90", "-o", "module.o"], self.scratch
            )

    def build(self, seed: int, programs: list[Program]) -> list[Batch]:
        batch = Batch(seed, self.language, [program.name for program in programs])
        batch.binary = f"seed{seed}-{programs[0].name}-{self.language}"
        with tempfile.TemporaryDirectory() as name:
            sources = write_sources(
                Path(name), seed, self.language, programs, self.flags
            )
            arguments: list[str | Path] = [*self.flags, "-Minfo=accel", "-w", "-s"]
            arguments += [
                f"-I{HERE}",
                f"-I{self.scratch}",
                *sources,
                *self.scratch.glob("*.o"),
            ]
            if self.draws_steps:
                batch.drawn = []
                arguments += flags_for(seed)
            arguments += ["-o", self.folder / batch.binary, "-lm", *self.mpi]
            try:
                report = self.execute(self.language, arguments, Path(name))
            except CompileError as error:
                batch.fault = str(error)
            else:
                batch.steps = steps_in(report)
                if self.draws_steps:
                    batch.drawn = steps_taken(report)
                for names, words in ((batch.joined, "Kernel"), (batch.fused, "Loop")):
                    lines = re.findall(
                        rf"{words} fused with the \w+ at line (\d+)", report
                    )
                    names += programs_at(list(map(int, lines)), sources[-1])
            blamed = re.findall(rf"{sources[-1].name}:(\d+)", batch.fault)
            suspects = programs_at(list(map(int, blamed)), sources[-1])
        if not batch.fault or len(programs) == 1:
            return [batch]
        groups = [[each] for each in programs if each.name in suspects]
        rest = [each for each in programs if each.name not in suspects]
        groups += [rest] if groups else [rest[: len(rest) // 2], rest[len(rest) // 2 :]]
        return [each for group in groups if group for each in self.build(seed, group)]
