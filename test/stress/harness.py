"""What the stress scripts share: their options, commands and verdicts."""

import argparse
import os
import resource
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
COMPILERS = {".c": "gwcc", ".cpp": "gwc++", ".f": "gwfortran", ".f90": "gwfortran"}


class Failure(Exception):
    """The product did not do what it should."""


@dataclass
class Outcome:
    # Minus the signal, if one ended it.
    status: int
    # Both streams.
    text: str


def require(holds: object, complaint: str, outcome: Outcome | None = None) -> None:
    if not holds:
        said = outcome.text.splitlines()[-15:] if outcome else []
        raise Failure("\n    ".join([complaint, *(line[:300] for line in said)]))


def require_no_crash(outcome: Outcome) -> None:
    signs = (
        "PLEASE submit",
        "Stack dump",
        "Assertion `",
        "LLVM ERROR",
        "internal error",
    )
    lines = outcome.text.splitlines()
    first = next(
        (k for k, line in enumerate(lines) if any(map(line.count, signs))), None
    )
    if first is not None:
        require(
            False,
            "it crashed",
            Outcome(0, "\n".join(lines[max(first - 2, 0) : first + 2])),
        )
    require(0 <= outcome.status < 128, f"exit status {outcome.status}", outcome)
    require(not outcome.status or "error" in outcome.text, "it gave no error", outcome)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--bin", type=Path, default=ROOT / "build" / "bin", help="the folder of gwcc")
    add("-k", "--filter", default="", metavar="TEXT", help="only cases with this name")
    return parser


def bound(which: int, most: int) -> None:
    """Lowers a limit of this process, and so of all that it starts."""
    soft, hard = resource.getrlimit(which)
    if soft == resource.RLIM_INFINITY or soft > most:
        resource.setrlimit(which, (most, hard))


def parse(parser: argparse.ArgumentParser, memory: int = 4 << 30) -> argparse.Namespace:
    """Also puts Gangway's commands on the PATH, and bounds what they may use."""
    options = parser.parse_args()
    if memory:
        bound(resource.RLIMIT_DATA, memory)
    bound(resource.RLIMIT_FSIZE, 256 << 20)
    bound(resource.RLIMIT_STACK, 8 << 20)
    bound(resource.RLIMIT_CORE, 0)
    os.environ["PATH"] = f"{options.bin.resolve()}{os.pathsep}{os.environ['PATH']}"
    return options


def execute(*command: str | Path, timeout: float = 600, **variables: str) -> Outcome:
    with subprocess.Popen(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,
    ) as process:
        try:
            text, _ = process.communicate(timeout=timeout)
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as error:
            # With the processes that it has started.
            os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, KeyboardInterrupt):
                raise
            raise Failure(f"{command[0]} ran past {timeout:g} s") from error
    return Outcome(process.returncode, text.decode(errors="replace"))


def succeed(*command: str | Path) -> str:
    outcome = execute(*command)
    require(outcome.status == 0, f"{command[0]} failed", outcome)
    return outcome.text


def build_subject(*flags: str) -> Path:
    """A program with two images, one of which calls into the other."""
    sources = [HERE / "subject" / name for name in ("main.c", "routine.c")]
    succeed("gwcc", "-acc", "-g", "-O1", *flags, *sources, "-o", "subject")
    return Path("subject").resolve()


def compiler_for(source: str | Path) -> str:
    return COMPILERS[Path(source).suffix.lower()]


def judge(cases: Iterable[tuple[str, Callable[[], object]]], only: str) -> int:
    """Runs each case in an empty folder, which a failure leaves for a look.
    Returns the exit status."""
    passed = failed = 0
    for name, case in cases:
        if only not in name:
            continue
        scratch = tempfile.mkdtemp(prefix="gangway-stress-")
        os.chdir(scratch)
        try:
            case()
            passed += 1
            shutil.rmtree(scratch)
        except Failure as failure:
            print(f"FAIL {name}, in {scratch}: {failure}", flush=True)
            failed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0
