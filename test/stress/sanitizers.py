#!/usr/bin/env python3
"""Runs `programs/threads.c` and the runtime's unit tests under AddressSanitizer
and ThreadSanitizer. Build the target `sanitized` first."""

import sys
from functools import partial
from pathlib import Path

from harness import HERE, ROOT, execute, judge, parse, parser_for, require, succeed

DEVICES = ("emulated", "multicore", "host")


def run(tests: Path, device: str, *command: str | Path) -> None:
    """`nvidia` is the unit tests' mock of the driver."""
    bounded = "hard_rss_limit_mb=4096:allocator_may_return_null=1"
    outcome = execute(
        *command,
        ACC_DEVICE_TYPE=device,
        ACC_NUM_CORES="3",
        # The unit tests' kernels must keep their locals on the lanes' stacks.
        ASAN_OPTIONS=f"{bounded}:detect_stack_use_after_return=0",
        TSAN_OPTIONS=f"{bounded}:die_after_fork=0",
        LD_LIBRARY_PATH=str(tests / "unit" / "mock") if device == "nvidia" else "",
    )
    is_clean = outcome.status == 0 and "Sanitizer" not in outcome.text
    require(is_clean, f"on {device}:\n{outcome.text[:6000]}")


def check_threads(tests: Path, sanitizer: str) -> None:
    source, headers = HERE / "programs" / "threads.c", HERE.parent / "programs"
    flag = f"-fsanitize={sanitizer}"
    succeed("gwcc", "-acc", "-O1", "-g", flag, f"-I{headers}", "-c", source)
    runtime = tests / "stress" / f"libruntime-{sanitizer}.a"
    succeed("gwc++", flag, "threads.o", runtime, "-o", "threads")
    for device in DEVICES:
        run(tests, device, "./threads")


def check_units(tests: Path, sanitizer: str) -> None:
    for device in (*DEVICES, "nvidia"):
        run(tests, device, tests / "stress" / f"unit-{sanitizer}", "--gtest_brief=1")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="FOLDER")
    # A sanitizer reserves terabytes, and bounds for itself what it uses.
    options = parse(parser, memory=0)
    tests = options.build.resolve() / "test"
    cases = [
        (f"{name} under {sanitizer}", partial(check, tests, sanitizer))
        for sanitizer in ("address", "thread")
        for name, check in (("threads", check_threads), ("units", check_units))
    ]
    return judge(cases, options.filter)


if __name__ == "__main__":
    sys.exit(main())
