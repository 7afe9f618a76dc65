#!/usr/bin/env python3
"""Generates random programs, and checks each against its serial twin.

  run.py --seeds 1-50 --devices emulated
  run.py --kinds stencil,exits --language cpp "--flags=-acc -fno-acc-NAME"
  run.py --seeds 7 --programs 12 --kinds aliases --keep /tmp/sources
  run.py --seeds 1-90 --programs 1-12 --steps
  run.py --kinds time-loops --programs 1-30 --rounds 20 --mpi
  run.py --seeds 1-20 build FOLDER
  run.py run FOLDER

`build` and `run` are separate steps, so that a folder built on one machine can be
run on another that has a GPU and no compiler. With no step it does both. Each
failure comes with the options that draw its program alone.
"""

import argparse
import json
import os
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from building import HERE, PRINTERS, Batch, Builder, mpi_flags, write_sources
from kinds import GROUPS, KINDS, draw
from schedules import all_steps, suited_kinds
from verdicts import EVENTS, Verdict, print_summary, run_batch, summarise

MANIFEST = "batches.json"


def numbers(text: str) -> list[int]:
    """Reads a list such as `3,10-20`."""
    result: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        result += range(int(first), int(last or first) + 1)
    return result


def among(text: str, choices: list[str]) -> list[str]:
    if not set(text.split(",")) <= set(choices):
        raise argparse.ArgumentTypeError(f"choose among {','.join(choices)}")
    return text.split(",")


def kinds(text: str) -> list[str]:
    names = among(text, [*GROUPS, *KINDS])
    return [kind for name in names for kind in GROUPS.get(name, [name])]


def build(folder: Path, options: argparse.Namespace) -> list[Batch]:
    def kind_of(seed: int, number: int) -> str:
        if options.steps and number % 2 == 0:
            return suited_kinds(seed)[number // 2 % len(suited_kinds(seed))]
        # Few programs share a list of steps, so each seed goes on to other kinds.
        place = number - 1 + options.steps * seed * len(options.programs)
        return str(options.kinds[place % len(options.kinds)])

    def build_seed(seed: int) -> list[Batch]:
        programs = [
            draw(kind_of(seed, k), seed, k, language, options.scale)
            for k in options.programs
        ]
        if options.keep:
            write_sources(options.keep / f"seed{seed}", seed, language, programs, flags)
        return builder.build(seed, programs)

    folder.mkdir(parents=True, exist_ok=True)
    language, flags = (
        options.language,
        [*shlex.split(options.flags), f"-O{options.level}"],
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(options.jobs) as pool,
    ):
        builder = Builder(
            options.bin.resolve(),
            flags,
            language,
            folder,
            Path(scratch),
            options.timeout,
            options.steps,
            mpi_flags() if options.mpi else [],
        )
        builder.build_harness()
        batches = [
            each for some in pool.map(build_seed, options.seeds) for each in some
        ]
    (folder / MANIFEST).write_text(json.dumps(list(map(asdict, batches)), indent=1))
    return batches


def run(
    folder: Path, batches: list[Batch], options: argparse.Namespace
) -> list[Verdict]:
    print("devices:", *options.devices, flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = [
            pool.submit(
                run_batch, folder, batch, device, options.time_limit, options.rounds
            )
            for batch in batches
            for device in options.devices
            if not batch.fault
        ]
    return [verdict for each in runs for verdict in each.result()]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("step", choices=["build", "run", "test"], nargs="?", default="test")
    add("folder", type=Path, nargs="?", help="where the built programs are kept")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add = parser.add_argument_group("drawing").add_argument
    add("--seeds", type=numbers, default="1-2", help="a binary each (default: 1-2)")
    add("--programs", type=numbers, default="1-58", help="of each (default: 1-58)")
    add("--kinds", type=kinds, default="all", help=", ".join([*GROUPS, *KINDS]))
    add("--scale", type=int, default=1, help="multiplies tidy grids' points, up to 200")
    add("--language", choices=PRINTERS, default="c", help="(default: c)")
    add("--steps", action="store_true", help="also draw the steps of the schedules")
    add("--keep", type=Path, metavar="FOLDER", help="also leave the sources here")
    add = parser.add_argument_group("building").add_argument
    add("--bin", type=Path, default=HERE.parents[1] / "build/bin", help="gwcc's folder")
    add("-O", dest="level", default="2", help="optimisation level (default: 2)")
    add("--flags", default="-acc", help="OpenACC flags (default: --flags=-acc)")
    add("--mpi", action="store_true", help="time loops call mpicc's MPI, on one rank")
    add("--timeout", type=float, default=600, help="seconds for each compile")
    add = parser.add_argument_group("running").add_argument
    devices = ["nvidia", "emulated", "multicore", "host"]
    present = devices[0 if Path("/dev/nvidiactl").exists() else 1 :]
    add(
        "--devices",
        type=lambda a: among(a, devices),
        default=present,
        help="with commas (default: all present)",
    )
    add("--time-limit", type=int, default=20, help="seconds for each program")
    add("--rounds", type=int, default=3, help="runs of each time loop (default: 3)")
    add(
        "--require",
        type=lambda a: among(a, EVENTS),
        default=[],
        metavar="COLUMNS",
        help="fail if no program is counted in one of these columns",
    )
    add("--every-step", action="store_true", help="fail if no kernel takes some step")
    options = parser.parse_intermixed_args()
    if options.step != "test" and not options.folder:
        parser.error(f"{options.step} needs a folder")
    if options.step == "run" and not (options.folder / MANIFEST).is_file():
        parser.error(f"{options.folder} holds no programs; make it with `run.py build`")
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        if options.step == "run":
            batches = [Batch(**a) for a in json.loads((folder / MANIFEST).read_text())]
        else:
            batches = build(folder, options)
        verdicts = [
            Verdict(a, a.names[0], "build", a.fault) for a in batches if a.fault
        ]
        if options.step != "build":
            verdicts += run(folder, batches, options)
    failures = [each.describe() for each in verdicts if each.fault]
    table = summarise(verdicts)
    if options.step != "build":
        print_summary(table)
        failures += [
            f"FAIL no program is counted as {a}"
            for a in options.require
            if not table["all"][a]
        ]
    missed = all_steps().difference(*(batch.drawn or [] for batch in batches))
    if options.every_step and missed:
        failures.append(f"FAIL no kernel takes {', '.join(sorted(missed))}")
    count = sum(len(batch.names) for batch in batches)
    for device in options.devices:
        if loops := sum(each.loops for each in verdicts if each.device == device):
            print(f"{loops} time loops ran on {device}")
    print(*failures, f"{count} programs, {table['all']['failed']} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
