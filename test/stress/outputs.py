#!/usr/bin/env python3
"""Interrupts each command that writes a file, or fills its disk. It must say why
it failed, and leave no part of the file."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from shutil import which

from harness import (
    HERE,
    build_subject,
    compiler_for,
    execute,
    judge,
    parse,
    parser_for,
    require,
    succeed,
)
from scale import write_kernels

OLD_TUNING = "gangway-tuning 1\n"
MARK = "marks/halted"
# The shell makes the mark itself, so no process is starting when the signal comes.
HALT = f"exec 3> {MARK}; exec sleep 60"
# A write past a file's first bytes then fails, as on a full disk.
LITTLE_ROOM = ["prlimit", "--fsize=200", "env", "--block-signal=XFSZ"]


def interrupt(*command: str, **variables: str) -> None:
    """Presses Ctrl-C once the command stands at `HALT`. A moment picked by timing
    could fall between the making of a draft and its listing for removal."""
    for folder in ("marks", "tmp"):
        Path(folder).mkdir()
    before = {*Path().rglob("*"), Path(MARK)}
    with subprocess.Popen(
        command,
        env=os.environ | variables | {"TMPDIR": str(Path("tmp").resolve())},
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        while not Path(MARK).exists():
            require(process.poll() is None, "it ended too soon")
            time.sleep(0.002)
        drafts = set(Path().rglob("*")) - before
        os.killpg(process.pid, signal.SIGINT)
        # Its children hold the pipe until they too have ended.
        process.communicate()
    require(drafts, "it had written nothing yet")
    require(process.returncode != 0, "it succeeded")
    # Clang never removes its own response file on a signal.
    left = set(Path().rglob("*")) - before - set(Path("tmp").glob("response-*.txt"))
    require(not left, f"it left {left}")


def write_program(path: Path, script: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path.resolve()


def interrupt_assembler(*command: str) -> None:
    """In a toolkit whose `ptxas` stops halfway through its `-o`."""
    write_program(Path("cuda/bin/ptxas"), f'echo half > "$4"; {HALT}')
    libdevice = Path("cuda/nvvm/libdevice/libdevice.10.bc")
    libdevice.parent.mkdir(parents=True)
    succeed("gwcc", "-xc", "-c", "-emit-llvm", os.devnull, "-o", libdevice)
    interrupt(*command, "-acc", "-gpu=cc90", CUDA_HOME=str(Path("cuda").resolve()))


def interrupt_compiler(suffix: str) -> None:
    source = write_kernels(suffix, 1, 1)
    interrupt_assembler(compiler_for(source), "-c", str(source), "-o", "out.o")


def interrupt_device_linker() -> None:
    succeed("gwcc", "-acc", "-gpu=cc90", "-c", *HERE.glob("subject/*.c"))
    interrupt_assembler("gwcc", "main.o", "routine.o", "-o", "out")


def interrupt_linker(*arguments: str) -> None:
    linker = write_program(Path("ld"), f"echo half > out; {HALT}")
    succeed("gwcc", "-acc", "-c", HERE / "subject" / "routine.c")
    interrupt(
        "gwcc", "-acc", f"--ld-path={linker}", "routine.o", *arguments, "-o", "out"
    )


def interrupt_long_command() -> None:
    """One too long for the system, which is passed on in a file."""
    Path("many").write_text(f"-L{'x' * 200}\n" * 20000)
    interrupt_linker("@many")


def interrupt_tuner() -> None:
    subject = build_subject("-gpu=tune")
    Path("gangway.tune").write_text(OLD_TUNING)
    # The search is over, and the command has not yet ended.
    script = f"'{subject}' && {HALT}"
    interrupt("gangway", "tune", "sh", "-c", script, ACC_DEVICE_TYPE="emulated")
    require(Path("gangway.tune").read_text() == OLD_TUNING, "the file has changed")


def fill_disk(*command: str | Path, keeps: str = "old") -> None:
    Path("disk").mkdir()
    Path("disk/old").write_text("old")
    outcome = execute(*LITTLE_ROOM, *command, ACC_DEVICE_TYPE="emulated")
    require("File too large" in outcome.text, "it did not name the cause", outcome)
    require(outcome.status != 0, "it succeeded", outcome)
    # Clang itself may leave a draft, under a name of its own.
    left = {path.name for path in Path("disk").iterdir() if path.suffix != ".tmp"}
    require(left == {"old", keeps}, f"it left {left}", outcome)
    require(Path("disk/old").read_text() == "old", "the file has changed", outcome)


def compile_to_full_disk(suffix: str) -> None:
    source = write_kernels(suffix, 1, 1)
    fill_disk(compiler_for(source), "-acc", "-c", source, "-o", "disk/new")


def link_to_full_disk() -> None:
    succeed("gwcc", "-acc", "-c", *HERE.glob("subject/*.c"))
    fill_disk("gwcc", "-acc", "main.o", "routine.o", "-o", "disk/new")


def report_to_full_disk(option: str) -> None:
    succeed("gangway", "profile", "-o", "profile", build_subject())
    fill_disk("gangway", "report", option, "disk/old", "profile")


def profile_to_full_disk() -> None:
    fill_disk(
        "gangway", "profile", "-o", "disk/old", build_subject(), keeps="old.parts"
    )
    require(not Path("disk/old.parts/draft").exists(), "it left half a profile")
    succeed("gangway", "report", "disk/old")


def check_to_full_disk() -> None:
    subject = build_subject("-fsanitize=acc")
    fill_disk("gangway", "check", "--sarif", "disk/old", subject)


def cases() -> Iterator[tuple[str, Callable[[], object]]]:
    suffixes = [".c", ".f90"] if which("gwfortran") else [".c"]
    for suffix in suffixes:
        yield f"Ctrl-C in compiling {suffix}", partial(interrupt_compiler, suffix)
    yield "Ctrl-C in linking", interrupt_linker
    yield "Ctrl-C in linking the GPU's code", interrupt_device_linker
    yield "Ctrl-C in a very long command", interrupt_long_command
    yield "Ctrl-C in tuning", interrupt_tuner
    for suffix in suffixes:
        yield f"full disk in compiling {suffix}", partial(compile_to_full_disk, suffix)
    yield "full disk in linking", link_to_full_disk
    yield "full disk in profiling", profile_to_full_disk
    yield "full disk in checking", check_to_full_disk
    for option in ("--html", "--trace"):
        yield f"full disk under {option}", partial(report_to_full_disk, option)


if __name__ == "__main__":
    options = parse(parser_for(__doc__))
    # A shell starts background jobs with it ignored, and they would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.exit(judge(cases(), options.filter))
