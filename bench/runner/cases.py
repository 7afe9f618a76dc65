"""The cases, and the versions that each of them has."""

from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent


@dataclass(frozen=True)
class Case:
    name: str
    # Under cases/. It holds main.c, and a source for each version.
    folder: str
    size: int
    # A size at which one core is enough, for checking results alone.
    small_size: int
    gpu_repetitions: int = 25
    cpu_repetitions: int = 15
    # How far, relatively, the results of two versions may differ.
    tolerance: float = 1e-9
    # Picks `acc_VARIANT.c` over `acc.c`, and so on, where there is one.
    variant: str = ""
    # Files of routines, without a suffix, that the OpenACC versions link.
    routines: tuple[str, ...] = ()
    pinned: bool = False

    def path(self, name: str) -> Path:
        return BENCH / "cases" / self.folder / name

    def source(self, stem: str, suffix: str) -> Path:
        special = self.path(f"{stem}_{self.variant}{suffix}")
        return special if special.exists() else self.path(stem + suffix)

    def has(self, version: str) -> bool:
        exists = self.source(*VERSIONS[version]).exists()
        return exists and (self.pinned or version != "pageable")


def mandelbrot(name: str, variant: str) -> Case:
    return Case(
        name,
        "mandelbrot",
        16384,
        512,
        gpu_repetitions=9,
        cpu_repetitions=3,
        # Fused multiply-adds move a few pixels on the set's edge.
        tolerance=1e-6,
        variant=variant,
        routines=("pixel",),
        pinned=True,
    )


CASES = [
    Case("stencil25", "stencil25", 512, 128, 25, 9, tolerance=1e-6),
    Case("spmv", "spmv", 2**19, 2**12),
    Case("cg", "cg", 128, 16, tolerance=1e-7),
    Case("matmul", "matmul", 2048, 128, 25, 3),
    Case("nbody", "nbody", 2**16, 2**10, 9, 3, tolerance=1e-4),
    Case("histogram", "histogram", 2**26, 2**16, 25, 5),
    Case("columns", "columns", 500_000, 1000, 25, 5),
    Case("short-loops", "short-loops", 2**21, 2**12),
    Case("jacobi-1024", "jacobi", 1024, 64, 501, 501),
    Case("jacobi-2048", "jacobi", 2048, 128, 201, 201),
    Case("triad", "triad", 2**27, 2**16),
    Case("dot", "dot", 2**27, 2**16),
    Case("jacobi", "jacobi", 4096, 256, 51, 51),
    Case("himeno", "himeno", 256, 32, tolerance=1e-5),
    # Its checksum is a sum of terms that nearly cancel.
    Case("derivative", "derivative", 512, 64, tolerance=1e-7),
    Case("transpose", "transpose", 512, 64, 25, 9),
    mandelbrot("mandelbrot", ""),
    mandelbrot("mandelbrot-pipelined", "pipelined"),
    Case("tiny", "tiny", 1024, 1024, 2001, 20001),
    Case("tiny-reduction", "tiny", 1024, 1024, 2001, 20001, variant="reduction"),
]
# Every third case. docs/benchmarks.md says where their times guided the compiler.
HELD_OUT = {case.name for case in CASES[2::3]}

# The stem and suffix of each version's source. A case has a version if it has
# that file, so a Fortran twin is an acc.f90 that defines `run` with bind(C).
VERSIONS = {
    "gangway": ("acc", ".c"),
    "fortran": ("acc", ".f90"),
    "arrays": ("arrays", ".f90"),
    "gcc": ("acc", ".c"),
    # Of a pinned case: the same without -gpu=pinned.
    "pageable": ("acc", ".c"),
    "cuda": ("cuda", ".cu"),
    "openmp": ("omp", ".c"),
}
# Versions that are measured against their C twin, not the table's baseline.
TWINS = {"fortran": "gangway", "arrays": "gangway"}


@dataclass(frozen=True)
class Table:
    """Versions that run on the same hardware. The first is the baseline."""

    title: str
    versions: tuple[str, ...]
    # The ACC_DEVICE_TYPE.
    device: str


TABLES = {
    "gpu": Table(
        "GPU", ("cuda", "gangway", "pageable", "fortran", "arrays", "gcc"), "nvidia"
    ),
    "cpu": Table("CPU", ("openmp", "gangway", "fortran", "arrays"), "multicore"),
}
