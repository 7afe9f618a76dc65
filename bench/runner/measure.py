"""Runs a built folder, compares the versions' results, and prints the tables."""

import ctypes
import json
import math
import os
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from .build import MARCH, MISSING
from .cases import (
    GENERAL,
    HELD_OUT,
    SPECIALISED,
    TABLES,
    TWINS,
    Case,
    Suite,
    built_as,
)
from .programs import Job, Outcome, run_together, run_untimed
from .results import Results, Times, mean, worst

NO_SOURCE = "-"
WARMING_REPETITIONS = 3


def has_nvidia_gpu() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    stub_library, no_device = 34, 100
    return driver.cuInit(0) not in (stub_library, no_device)


def describe_hardware(key: str, folder: Path) -> str:
    if key == "gpu":
        name = ctypes.create_string_buffer(256)
        ctypes.CDLL("libcuda.so.1").cuDeviceGetName(name, len(name), 0)
        return name.value.decode()
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    of = f" of {model[1]}" if model and model[1] != "unknown" else ""
    march = (folder / MARCH).read_text()
    return f"{len(os.sched_getaffinity(0))} cores{of}, with `-march={march}`"


def compare(case: Case, outcomes: dict[str, Outcome]) -> None:
    """Marks the versions whose results differ from the first that ran."""
    ran = [(version, o) for version, o in outcomes.items() if not o.fault]
    if len(ran) == 1:
        ran[0][1].detail = "no other version ran, so its result is unchecked"
    for _, outcome in ran[1:]:
        name, reference = ran[0]
        if not all(
            math.isclose(got, want, rel_tol=case.tolerance)
            for got, want in zip(outcome.checks, reference.checks, strict=True)
        ):
            outcome.fault = "wrong"
            outcome.detail = f"gave {outcome.checks}; {name} gave {reference.checks}"


def print_row(name: str, times: list[str], ratios: list[str]) -> None:
    cells = [f"{time:>12}" for time in times] + [f"{ratio:>17}" for ratio in ratios]
    print(f"{name:<21}" + "".join(cells), flush=True)


def binary_name(case: Case, version: str) -> str:
    return f"{case.name}.{built_as(version)}"


def run_jobs(jobs: list[Job], device: str, together: int) -> Iterator[Outcome]:
    for first in range(0, len(jobs), together):
        yield from run_together(jobs[first : first + together], device)


def warm(job: Job) -> Outcome:
    """Fills the cache with the job's specialised kernels."""
    settings = job.settings | {"GANGWAY_SPECIALIZE": "wait"}
    untimed = replace(job, repetitions=WARMING_REPETITIONS, settings=settings)
    return run_untimed(untimed, TABLES["gpu"].device)


def run_cases(
    folder: Path,
    key: str,
    cases: list[Case],
    versions: list[str],
    small: bool,
    together: int,
) -> Iterator[tuple[Case, dict[str, Outcome]]]:
    missing = json.loads((folder / MISSING).read_text())
    with tempfile.TemporaryDirectory() as cache:
        jobs = {
            (case, version): Job(
                binary,
                case.small_size if small else case.size,
                case.gpu_repetitions if key == "gpu" else case.cpu_repetitions,
                {
                    "GANGWAY_KERNEL_CACHE": cache,
                    "GANGWAY_SPECIALIZE": "off" if version == GENERAL else None,
                },
            )
            for case in cases
            for version in versions
            if (binary := folder / binary_name(case, version)).exists()
        }
        faults = {}
        if key == "gpu":
            cold = {
                which: job for which, job in jobs.items() if which[1] in SPECIALISED
            }
            with ThreadPoolExecutor(together) as pool:
                for which, outcome in zip(
                    cold, pool.map(warm, cold.values()), strict=True
                ):
                    if outcome.fault:
                        outcome.detail = f"while warming the cache, {outcome.detail}"
                        faults[which] = outcome
                        del jobs[which]
        # The threads of a paused CPU program may spin.
        together = together if key == "gpu" else 1
        finished = run_jobs(list(jobs.values()), TABLES[key].device, together)
        for case in cases:
            outcomes = {
                version: next(finished)
                if (case, version) in jobs
                else faults.get((case, version))
                or Outcome(fault=missing.get(binary_name(case, version), NO_SOURCE))
                for version in versions
            }
            compare(case, outcomes)
            yield case, outcomes


def run_table(
    folder: Path,
    key: str,
    suite: Suite,
    cases: list[Case],
    chosen: set[str],
    small: bool,
    together: int,
    results: Results,
) -> bool:
    """Prints one table. Returns whether every version that ran was right."""
    table = TABLES[key]
    cases = [case for case in cases if case in suite.cases]
    known = set(json.loads((folder / MISSING).read_text()))
    known |= {path.name for path in folder.iterdir()}
    versions = [
        version
        for version in table.versions
        if version in chosen and any(binary_name(c, version) in known for c in cases)
    ]
    if not versions:
        return True
    baseline, *others = versions
    pairs = [(v, TWINS[v] if TWINS.get(v) in versions else baseline) for v in others]
    times = results.tables[key + suite.suffix] = Times(describe_hardware(key, folder))
    notes, right, apart = [], True, False
    print()
    heading = table.title + suite.suffix.replace("-", ", ")
    print_row(heading, [f"{v} ms" for v in versions], [*map("/".join, pairs)])
    in_order = sorted(cases, key=lambda case: case.name in HELD_OUT)
    for case, outcomes in run_cases(folder, key, in_order, versions, small, together):
        if case.name in HELD_OUT and not apart:
            apart = True
            print("held out:")
        times.seconds[case.name] = {
            version: o.seconds for version, o in outcomes.items() if not o.fault
        }
        ratios = [times.ratios(*pair).get(case.name) for pair in pairs]
        print_row(
            case.name,
            [o.fault or f"{1000 * o.seconds:.4g}" for o in outcomes.values()],
            [f"{ratio:.3f}" if ratio else "-" for ratio in ratios],
        )
        for version, outcome in outcomes.items():
            if outcome.detail:
                notes.append(f"{case.name}, {version}: {outcome.detail}")
        right &= all(o.fault in ("", "skipped", NO_SOURCE) for o in outcomes.values())

    groups = suite.groups()
    for title, group in groups.items():
        means = [mean(times.ratios(*pair), group, 3) for pair in pairs]
        print_row(title, [""] * len(versions), means)
    counted = groups["geometric mean"]
    worsts = [worst(times.ratios(*pair), counted, 3) for pair in pairs]
    print_row("worst", [""] * len(versions), worsts)
    for note in notes:
        print(note)
    return right
