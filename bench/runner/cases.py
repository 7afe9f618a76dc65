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

    def source(self, version: str) -> Path:
        stem, suffix = VERSIONS[version]
        special = self.path(f"{stem}_{self.variant}{suffix}")
        return special if special.exists() else self.path(stem + suffix)

    def has(self, version: str) -> bool:
        return self.source(version).exists() and (self.pinned or version != "pageable")


class Pattern(Case):
    """A kernel or a time step of a production code, under patterns/.

    The same sources, from acc.f90 or acc.cpp on, have both kinds of directives.
    """

    def path(self, name: str) -> Path:
        return BENCH / "patterns" / self.folder / name

    def source(self, version: str) -> Path:
        if version == "cuda":
            return self.path("cuda.cu")
        fortran = self.path("acc.f90")
        return fortran if fortran.exists() else self.path("acc.cpp")

    def has(self, version: str) -> bool:
        return version in ("gangway", "cuda", "openmp")


def pattern(
    name: str,
    size: int,
    small_size: int,
    tolerance: float = 1e-9,
    routines: tuple[str, ...] = (),
) -> Case:
    return Pattern(name, name, size, small_size, 15, 3, tolerance, routines=routines)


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


KERNELS = [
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
PATTERNS = [
    pattern("weno", 192, 16),
    pattern("lattice", 192, 8),
    pattern("physics", 1024, 3),
    pattern("forces", 2**19, 512),
    pattern("edges", 2**20, 256),
    pattern("elements", 2**14, 5),
    pattern("lines", 192, 16),
    pattern("heat", 4096, 32),
    pattern("water", 512, 16),
    pattern("chemistry", 2**20, 128),
    pattern("cloud", 768, 2, routines=("scheme",)),
    pattern("triangles", 40960, 70),
    pattern("ocean", 512, 24),
    pattern("compact", 256, 16),
    pattern("radiation", 2**13, 16),
    pattern("elastic", 256, 24, tolerance=1e-5),
    pattern("riemann", 112, 10),
    pattern("links", 24, 4),
    pattern("particles", 64, 6),
    pattern("kinetics", 2**19, 200, tolerance=1e-8, routines=("mechanism",)),
    pattern("lookup", 2**19, 500),
    pattern("assembly", 32, 2),
]
# Whole time steps, over several files.
TIME_LOOPS = [
    pattern("maxwell", 192, 10, routines=("yee", "curls", "boundaries")),
    pattern("euler", 1280, 20, routines=("walls", "fluxes", "integrator")),
    pattern("multigrid", 192, 12, routines=("operators", "transfers")),
    pattern("wavefront", 96, 9, routines=("sweeps", "residual")),
    pattern("channel", 2048, 24, 1e-8, routines=("state", "momentum", "pressure")),
    pattern("alloy", 192, 10, routines=("halo", "composition", "phase")),
]
PATTERNS += TIME_LOOPS
WHOLE_LOOPS = {"heat", "water", *(case.name for case in TIME_LOOPS)}
CASES = KERNELS + PATTERNS
# Every third kernel. docs/benchmarks.md says where their times guided the compiler.
HELD_OUT = {case.name for case in KERNELS[2::3]}
HELD_OUT |= {"radiation", "elastic", "lookup", "assembly", "channel", "alloy"}


@dataclass(frozen=True)
class Suite:
    """Cases that have tables and means of their own."""

    cases: list[Case]
    # Added to the name of each table of a saved run.
    suffix: str

    def groups(self) -> dict[str, list[str]]:
        """The cases of each mean, by its title."""
        names = [case.name for case in self.cases]
        groups = {
            "geometric mean": names,
            "of those tuned on": [name for name in names if name not in HELD_OUT],
            "of those held out": [name for name in names if name in HELD_OUT],
            "of whole time loops": [name for name in names if name in WHOLE_LOOPS],
        }
        return {title: group for title, group in groups.items() if group}


SUITES = {"kernels": Suite(KERNELS, ""), "patterns": Suite(PATTERNS, "-patterns")}
# Names that stand for several cases in --cases.
SELECTIONS = {name: {c.name for c in suite.cases} for name, suite in SUITES.items()}
SELECTIONS["patterns-open"] = SELECTIONS["patterns"] - HELD_OUT
SELECTIONS["time-loops"] = WHOLE_LOOPS
SELECTIONS["time-loops-open"] = SELECTIONS["time-loops"] - HELD_OUT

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
# Gangway's versions. On the GPU each is timed with its kernels already specialised.
SPECIALISED = {"gangway", "pageable", "fortran", "arrays"}
# The binary of "gangway", run with specialisation switched off.
GENERAL = "general"


def built_as(version: str) -> str:
    return "gangway" if version == GENERAL else version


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
        "GPU",
        ("cuda", "gangway", GENERAL, "pageable", "fortran", "arrays", "gcc"),
        "nvidia",
    ),
    "cpu": Table("CPU", ("openmp", "gangway", "fortran", "arrays"), "multicore"),
}
