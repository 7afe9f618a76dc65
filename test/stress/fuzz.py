#!/usr/bin/env python3
"""Feeds Gangway's parsers damaged input. Each must work or give an error: never
crash, fail an assertion or hang. The same seed gives the same inputs."""

import os
import sys
from collections.abc import Callable
from functools import partial
from random import Random
from shutil import which

from fuzz_directives import fuzz_directives
from fuzz_files import fuzz_images, fuzz_profiles, fuzz_tuning
from fuzz_flags import fuzz_flags
from harness import judge, parse, parser_for, require

Fuzzer = Callable[[Random, int], int]
# With the number of inputs in a quick run.
FUZZERS: dict[str, tuple[Fuzzer, int]] = {
    "directives.c": (partial(fuzz_directives, ".c"), 200),
    "directives.cpp": (partial(fuzz_directives, ".cpp"), 100),
    "directives.f90": (partial(fuzz_directives, ".f90"), 20),
    "flags": (fuzz_flags, 40),
    "images": (fuzz_images, 100),
    "profiles": (fuzz_profiles, 150),
    "tuning": (fuzz_tuning, 12),
}


def run(name: str, seed: int, times: int) -> None:
    fuzzer, count = FUZZERS[name]
    accepted = fuzzer(Random(seed), count * times)
    print(f"{name}: {count * times} inputs, {accepted} accepted", flush=True)
    require(accepted < count * times, "nothing was refused")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--times", type=int, default=1, help="multiplies the inputs")
    options = parse(parser)
    # Spoils freed memory, so that a later use of it shows.
    os.environ["MALLOC_PERTURB_"] = "165"
    names = [name for name in FUZZERS if which("gwfortran") or "f90" not in name]
    cases = [(name, partial(run, name, options.seed, options.times)) for name in names]
    return judge(cases, options.filter)


if __name__ == "__main__":
    sys.exit(main())
