"""Measures what Gangway costs: compile time and memory, device memory and copies."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from .build import PROBES, find_compiler
from .cases import BENCH, ROOT
from .programs import environment

MIB = 2**20
REPETITIONS = 7
# What costs/copies.c times.
COPIES = {
    "heap": "256 MiB of the heap, there and back",
    "static": "The same of a static array",
    "joined": "The same as 8,192 adjoining rows of a `T **`",
    "allocated": "The same as rows from `malloc`",
    "region": "A construct that uploads 256 MiB, computes and downloads as much",
}
COMPILED = {
    "no directives": BENCH / "harness" / "bench.c",
    "Himeno": ROOT / "examples" / "himeno" / "himeno.c",
}


def compile_once(command: list[str]) -> tuple[float, int]:
    """Returns the seconds taken, and the peak bytes of the largest process."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return seconds, usage.ru_maxrss * 1024


def print_compile_costs(gangway_bin: Path) -> None:
    clang, gwcc = (find_compiler(v, ".c", gangway_bin) for v in ("openmp", "gangway"))
    if not clang or not gwcc:
        print("\nCompile time: skipped, since it needs both clang-22 and gwcc")
        return
    headings = ["clang s", "gwcc s", "ratio", "clang MiB", "gwcc MiB"]
    print(f"\n{'Compiling at -O3':<21}" + "".join(f"{h:>12}" for h in headings))
    for name, source in COMPILED.items():
        with tempfile.TemporaryDirectory() as scratch:
            flags = ["-O3", "-c", str(source), "-o", f"{scratch}/out.o"]
            # The two take turns, so that other load slows both alike.
            pairs = [
                (compile_once([clang, *flags]), compile_once([gwcc, "-acc", *flags]))
                for _ in range(REPETITIONS)
            ]
        plain, ours = (statistics.median(p[side][0] for p in pairs) for side in (0, 1))
        peaks = (max(p[side][1] for p in pairs) // MIB for side in (0, 1))
        print(
            f"{name:<21}{plain:>12.3f}{ours:>12.3f}{ours / plain:>12.3f}"
            + "".join(f"{peak:>12}" for peak in peaks)
        )


def run_probe(folder: Path, name: str) -> dict[str, int]:
    output = subprocess.check_output(
        [folder / name], env=environment(folder, "nvidia"), text=True
    )
    return {key: int(value) for key, value in map(str.split, output.splitlines())}


def time_mandelbrot(folder: Path, variant: str) -> str:
    """The example's one drawing, in a process of its own."""
    output = subprocess.check_output(
        [folder / "first_mandelbrot", "16384", variant, os.devnull],
        env=environment(folder, "nvidia"),
        text=True,
    )
    return f"{1000 * float(re.findall(r'time: ([0-9.]+)', output)[0]):.1f} ms"


def measure_memory(folder: Path) -> dict[str, str]:
    """Prints and returns the figures of device memory and of first copies."""
    if not all((folder / probe).exists() for probe in PROBES):
        print("\nMemory: skipped, since its programs were not built")
        return {}
    peak, speed, plain, pinned = (
        run_probe(folder, probe)
        for probe in ("device_memory", "first_copy", "copies", "pinned_copies")
    )
    mapped, held = peak["mapped"] / MIB, peak["held"] / MIB
    figures = {
        f"First {way} of 1 GiB of pageable memory": f"{rate / 1e9:.1f} GB/s"
        for way, rate in speed.items()
    }
    figures[f"Device memory held, with {mapped:,.0f} MiB mapped"] = f"{held:,.0f} MiB"
    for key, title in COPIES.items():
        times = (f"{each[key] / 1000:.1f} ms" for each in (plain, pinned))
        figures[title] = "{}, and {} with `-gpu=pinned`".format(*times)
    for variant in ("whole", "blocks", "queues"):
        title = f"The only run of `examples/mandelbrot 16384 {variant}`"
        figures[title] = time_mandelbrot(folder, variant)
    print()
    for name, figure in figures.items():
        print(f"{name}: {figure}")
    return figures
