#!/usr/bin/env python3
"""Builds the test programs, and runs them on every device present.

`build` and `run` are separate steps, so that a folder built on one machine can
be run on another that has a GPU and no compiler. `test` does both.
"""

import argparse
import ctypes
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from catalog import (
    HERE,
    LANGUAGES,
    ROOT,
    Expectation,
    Program,
    all_programs,
    programs_in,
)

COMPILERS = {"c": "gwcc", "c++": "gwc++", "fortran": "gwfortran"}
DEVICES = ["nvidia", "emulated", "multicore", "host"]
MANIFEST = "programs.json"
SHOWN_LINES = 25


class Failure(Exception):
    """A program did not build, or did not do what it should."""


def excerpt(text: str) -> str:
    return "".join(f"\n    {line}" for line in text.splitlines()[:SHOWN_LINES])


def execute(
    command: list[str],
    folder: Path,
    timeout: float,
    environment: dict[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{command[0]} ran past {timeout:g} s") from error
    except OSError as error:
        raise Failure(str(error)) from error


def build_commands(program: Program, options: argparse.Namespace) -> list[list[str]]:
    """Commands that leave `program` in the current folder."""

    def compiler(language: str) -> str:
        return str(options.bin.resolve() / COMPILERS[language])

    level = f"-O{options.level}"
    acc = shlex.split(options.flags)
    if program.make_target:
        variables = {
            "CC": shlex.quote(compiler("c")),
            "CXX": shlex.quote(compiler("c++")),
            "FC": shlex.quote(compiler("fortran")),
            "CFLAGS": level,
            "CXXFLAGS": level,
            "FFLAGS": level,
            "ACCFLAGS": shlex.join(acc),
            "SIZE": "S",
        }
        settings = [f"{name}={value}" for name, value in variables.items()]
        return [
            ["make", "-sB", *settings, program.make_target],
            ["mv", program.make_target, "program"],
        ]

    flags = [*acc, level, *program.flags]
    languages = [LANGUAGES[source.suffix] for source in program.sources]
    objects = [f"{source.name}.o" for source in program.sources]
    linker = next(each for each in ("fortran", "c++", "c") if each in languages)
    return [
        [compiler(language), *flags, f"-I{HERE}", "-c", str(source), "-o", output]
        for language, source, output in zip(
            languages, program.sources, objects, strict=True
        )
    ] + [[compiler(linker), *flags, *objects, "-o", "program", "-lm"]]


def bundle_openmp(binary: Path, folder: Path) -> None:
    """Copies LLVM's OpenMP library, which the running machine may lack."""
    needed = execute(["ldd", str(binary)], folder, 60).stdout
    for library in re.findall(r"libomp\.so\S* => (/.*) \(", needed):
        shutil.copy(library, folder)


def build_program(program: Program, folder: Path, options: argparse.Namespace) -> str:
    """Returns why the program did not build, or nothing."""
    binary = folder / "bin" / program.name
    binary.parent.mkdir(parents=True, exist_ok=True)
    binary.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if program.make_target:
            shutil.copytree(program.sources[0].parent, scratch, dirs_exist_ok=True)
        try:
            for command in [
                *build_commands(program, options),
                ["strip", "program", "-o", str(binary)],
            ]:
                result = execute(command, Path(scratch), options.timeout)
                if result.returncode != 0:
                    raise Failure(shlex.join(command) + excerpt(result.stderr))
            bundle_openmp(binary, folder)
        except Failure as failure:
            return str(failure)
    return ""


def selected(name: str, options: argparse.Namespace) -> bool:
    return bool(re.search(options.filter, name)) and not (
        options.exclude and re.search(options.exclude, name)
    )


def build(folder: Path, options: argparse.Namespace) -> dict[str, str]:
    """Builds into `folder`. Returns each program's fault, or an empty text."""
    programs = [
        program
        for sources in options.sources
        for program in programs_in(sources.resolve(), sources.resolve().name)
    ]
    if not options.sources:
        programs = all_programs()
    programs = [program for program in programs if selected(program.name, options)]
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        faults = list(pool.map(lambda p: build_program(p, folder, options), programs))
    manifest = {
        program.name: {"fault": fault, "expectation": asdict(program.expectation)}
        for program, fault in zip(programs, faults, strict=True)
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))
    return {
        program.name: fault for program, fault in zip(programs, faults, strict=True)
    }


def has_nvidia_gpu() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    # A GPU that is there and fails must fail the tests, so only these two
    # answers mean that there is none.
    stub_library, no_device = 34, 100
    return driver.cuInit(0) not in (stub_library, no_device)


def judge(result: subprocess.CompletedProcess[str], expectation: Expectation) -> str:
    """Returns what is wrong with a run, or nothing."""
    if result.returncode < 0:
        return f"killed by signal {-result.returncode}"
    if expectation.stops:
        if result.returncode == 0:
            return "it should have stopped"
        for pattern in expectation.stops:
            if not re.search(pattern, result.stdout + result.stderr):
                return f"its message lacks /{pattern}/"
        return ""
    if result.returncode != 0:
        return f"exit status {result.returncode}"
    for pattern in [r"^ *ok$", *expectation.prints]:
        count = len(re.findall(pattern, result.stdout, re.MULTILINE))
        if count != 1:
            return f"it printed /{pattern}/ {count} times, not once"
    return ""


def run_program(
    name: str,
    expectation: Expectation,
    device: str,
    folder: Path,
    options: argparse.Namespace,
) -> str:
    """Returns why the program failed on the device, or nothing."""
    libraries = [str(folder), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    environment = {
        # Several threads even on a small machine, and an uneven share for each.
        "ACC_NUM_CORES": "3",
        **os.environ,
        "ACC_DEVICE_TYPE": device,
        "LD_LIBRARY_PATH": os.pathsep.join(libraries),
        **expectation.environment,
    }
    # A wrapper would take the stop that is expected for a fault.
    wrapper = [] if expectation.stops else shlex.split(options.wrapper)
    for arguments in expectation.runs:
        command = [*wrapper, str(folder / "bin" / name), *arguments]
        with tempfile.TemporaryDirectory() as scratch:
            try:
                result = execute(command, Path(scratch), options.timeout, environment)
            except Failure as failure:
                return str(failure)
        if fault := judge(result, expectation):
            given = f" with `{shlex.join(arguments)}`" if arguments else ""
            return fault + given + excerpt(result.stdout) + excerpt(result.stderr)
    return ""


def run(folder: Path, options: argparse.Namespace) -> dict[str, str]:
    """Runs a built folder. Returns each test's fault, or an empty text."""
    if not (folder / MANIFEST).is_file():
        sys.exit(f"error: {folder} holds no programs; make it with `run.py build`")
    devices = options.devices or [
        device for device in DEVICES if device != "nvidia" or has_nvidia_gpu()
    ]
    print("devices:", *devices, flush=True)
    faults, pending = {}, {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for name, entry in json.loads((folder / MANIFEST).read_text()).items():
            if not selected(name, options):
                continue
            if entry["fault"]:
                faults[f"{name} (build)"] = entry["fault"]
                continue
            expectation = Expectation(**entry["expectation"])
            for device in devices:
                if device in (expectation.devices or DEVICES):
                    pending[f"{name} on {device}"] = pool.submit(
                        run_program, name, expectation, device, folder, options
                    )
    return faults | {test: future.result() for test, future in pending.items()}


def device_list(text: str) -> list[str]:
    devices = text.split(",")
    if not set(devices) <= set(DEVICES):
        raise argparse.ArgumentTypeError(f"choose among {','.join(DEVICES)}")
    return devices


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("step", choices=["build", "run", "test"])
    add("folder", type=Path, nargs="?", help="where the built programs are kept")
    add("-k", "--filter", default="", metavar="REGEX", help="only these programs")
    add("-x", "--exclude", default="", metavar="REGEX", help="not these programs")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--timeout", type=float, default=300, help="seconds for each command")
    add = parser.add_argument_group("building").add_argument
    add("--bin", type=Path, default=ROOT / "build" / "bin", help="the folder of gwcc")
    add("-O", dest="level", default="2", help="optimisation level (default: 2)")
    add("--flags", default="-acc", help="OpenACC flags (default: --flags=-acc)")
    add(
        "--sources",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="take the programs in this folder instead of the suite",
    )
    add = parser.add_argument_group("running").add_argument
    add("--devices", type=device_list, help="with commas (default: all present)")
    add("--wrapper", default="", metavar="COMMAND", help="runs each program")
    options = parser.parse_intermixed_args()
    if options.step != "test" and not options.folder:
        parser.error(f"{options.step} needs a folder")
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        if options.step != "run":
            faults = build(folder, options)
        if options.step != "build":
            faults = run(folder, options)
    failed = {test: fault for test, fault in faults.items() if fault}
    for test, fault in failed.items():
        print(f"FAIL {test}: {fault}")
    print(f"{len(faults) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not faults else 0


if __name__ == "__main__":
    sys.exit(main())
