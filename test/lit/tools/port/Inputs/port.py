#!/usr/bin/env python3
"""Ports the program in the working folder, and compares it with the serial one.

usage: port.py BIN [--gcc] [--mpi] [--vectors] SOURCE...

The program's arguments are a size, a number of steps and a mode. It is ported in
mode 0, and compared on the emulated device at another size, in modes 0 and 1.
This prints the report, the patched sources, and how many bytes one more step copies.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

# The name in the user's build command, and Gangway's own.
COMPILERS = {
    ".c": ("gcc", "gwcc"),
    ".cpp": ("g++", "gwc++"),
    ".f": ("gfortran", "gwfortran"),
    ".f90": ("gfortran", "gwfortran"),
}


def run(*command: str, **variables: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done


def main() -> None:
    parser = argparse.ArgumentParser()
    for switch in "--gcc", "--mpi", "--vectors":
        parser.add_argument(switch, action="store_true")
    parser.add_argument("bin")
    parser.add_argument("sources", nargs="+")
    given = parser.parse_intermixed_args()
    os.environ["PATH"] = given.bin + os.pathsep + os.environ["PATH"]
    usual, ours = COMPILERS[Path(given.sources[-1]).suffix]
    launcher = []
    if given.mpi:
        os.environ.update(OMPI_CC=ours, MPICH_CC=ours)
        usual = ours = "mpicc"
        launcher = ["mpirun", "-n", "2"]
    build = ["-O1", *given.sources, "-lm", "-o"]

    def output(program: str, mode: int, device: str = "emulated") -> str:
        command = [*launcher, program, "57", "5", str(mode)]
        return run(*command, ACC_DEVICE_TYPE=device).stdout

    def compare(program: str, device: str) -> None:
        for mode, wanted in enumerate(serial):
            if (got := output(program, mode, device)) != wanted:
                sys.exit(f"in mode {mode}, {program} prints\n{got}and not\n{wanted}")

    def bytes_copied(steps: int) -> int:
        command = [*launcher, "./ported", "57", str(steps), "0"]
        log = run(*command, ACC_DEVICE_TYPE="emulated", NV_ACC_NOTIFY="2").stderr
        return sum(map(int, re.findall(r"bytes=(\d+)", log)))

    run(ours, *build, "serial")
    serial = [output("./serial", mode) for mode in (0, 1)]
    port = ["gangway", "port", "--no-profile", "-o", "port.patch"]
    port += ["--vectors"] if given.vectors else []
    port += ["--build", shlex.join([usual, *build, "program"]), "--"]
    print(run(*port, *launcher, "./program", "40", "4", "0").stderr)
    run("patch", "--binary", "-p1", "-i", "port.patch")
    for source in given.sources:
        print(Path(source).read_text(encoding="utf-8"))
    run(ours, "-acc", *build, "ported")
    compare("./ported", "emulated")
    print(f"A step copies {bytes_copied(3) - bytes_copied(2)} bytes.")
    if given.gcc:
        run(usual, "-fopenacc", "-foffload=disable", *build, "by-gcc")
        compare("./by-gcc", "host")


if __name__ == "__main__":
    main()
