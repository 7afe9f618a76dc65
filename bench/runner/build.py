"""Builds the cases into a folder that runs on a machine with no compilers."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .cases import BENCH, ROOT, SPECIALISED, Case

# The binaries travel, so by default none is built for this machine's processor.
PORTABLE = "x86-64-v3"
OPTIMISE = ["-O3", f"-march={PORTABLE}"]
# Without these, Clang vectorises neither a max reduction nor a square root.
LET_CLANG_VECTORISE = ["-fno-honor-nans", "-fno-signed-zeros"]
# Fortran has no errno.
NO_ERRNO = ["-fno-math-errno"]
GCC_OFFLOAD = [
    "-fopenacc",
    "-foffload=nvptx-none",
    "-foffload-options=-lm -O3",
    "-foffload-options=nvptx-none=-misa=sm_80",
    "-fcf-protection=none",
    "-fno-stack-protector",
    "-no-pie",
]
GCC_PLUGIN = "libgomp-plugin-nvptx.so.1"
INCLUDE = f"-I{BENCH / 'harness'}"
# Why each version that has a source has no binary: "skipped" or "failed".
MISSING = "missing.json"
# The `-march` that Clang's and Gangway's versions were built with.
MARCH = "march.txt"
GANGWAY_COMPILERS = {".c": "gwcc", ".cpp": "gwc++", ".f90": "gwfortran"}
PLAIN_COMPILERS = {".c": "clang-22", ".cpp": "clang++-22", ".f90": "flang-22"}
# Specialises kernels at run time. The runtime looks for it beside the program.
HELPER = "gangway-specialize"
COSTS, MANDELBROT = BENCH / "costs", ROOT / "examples" / "mandelbrot"
# Programs that measure copies and memory, with their sources and flags.
PROBES: dict[str, list[Path | str]] = {
    "device_memory": [COSTS / "device_memory.c"],
    "first_copy": [COSTS / "first_copy.c"],
    "copies": [COSTS / "copies.c"],
    "pinned_copies": [COSTS / "copies.c", "-gpu=pinned"],
    "first_mandelbrot": [*sorted(MANDELBROT.glob("*.c")), "-gpu=pinned"],
}


def find_compiler(version: str, suffix: str, gangway_bin: Path) -> str | None:
    """The compiler of a version whose source has this suffix, if it is installed."""
    if version == "cuda":
        cuda_bin = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")) / "bin"
        return shutil.which("nvcc") or shutil.which(str(cuda_bin / "nvcc"))
    if version == "gcc":
        gcc = shutil.which("gcc-12")
        return gcc if gcc and gcc_plugin(gcc).is_file() else None
    if version == "openmp":
        return shutil.which(PLAIN_COMPILERS[suffix])
    return shutil.which(str(gangway_bin / GANGWAY_COMPILERS[suffix]))


def output_of(command: list[str], folder: Path | None = None) -> str:
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def gcc_plugin(gcc: str) -> Path:
    return Path(output_of([gcc, f"-print-file-name={GCC_PLUGIN}"]).strip())


def compile_command(
    case: Case, version: str, compiler: str, cc: int, march: str
) -> list[str]:
    source = case.source(version)
    suffix = source.suffix
    # A Fortran module comes before its users.
    sources = [BENCH / "harness" / "bench.f90"] if suffix == ".f90" else []
    if source.stem.startswith("acc"):
        sources += [case.path(routine + suffix) for routine in case.routines]
    sources.append(source)
    optimise = ["-O3", f"-march={march}"]
    pageable = [*optimise, "-acc", f"-gpu=cc{cc}"]
    gangway = pageable + (["-gpu=pinned"] if case.pinned else [])
    openmp = [*optimise, "-fopenmp", *LET_CLANG_VECTORISE]
    flags = {
        "gangway": gangway,
        "pageable": pageable,
        "fortran": gangway,
        "arrays": gangway,
        "gcc": OPTIMISE + GCC_OFFLOAD,
        "cuda": ["-O3", f"-arch=sm_{cc}", "--cudart=shared"],
        "openmp": openmp if suffix == ".f90" else openmp + NO_ERRNO,
    }[version]
    return [compiler, *flags, INCLUDE, *map(str, sources)]


def link(command: list[str], binary: Path) -> bool:
    """Finishes a compiler's command, and puts its libraries beside the binary."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            output_of([*command, "-o", "program", "-lm", "-lpthread"], Path(scratch))
            output_of(["strip", "program", "-o", str(binary)], Path(scratch))
    except subprocess.CalledProcessError as error:
        print(f"FAILED: {shlex.join(error.cmd)}\n{error.stderr}", flush=True)
        return False
    needed = output_of(["ldd", str(binary)])
    carried = r"lib(?:omp|gomp|cudart|flang_rt\.runtime)\.so\S* => (/.*) \("
    for library in re.findall(carried, needed):
        shutil.copy(library, binary.parent)
    return True


def build(
    folder: Path,
    cases: list[Case],
    versions: set[str],
    gangway_bin: Path,
    cc: int,
    march: str,
) -> bool:
    """Returns whether all that has a compiler was built."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARCH).write_text(march)
    record = folder / MISSING
    missing = json.loads(record.read_text()) if record.exists() else {}
    commands = {}
    with tempfile.TemporaryDirectory() as scratch:

        def host_object(source: Path, name: str) -> str:
            output = f"{scratch}/{name}.o"
            output_of(["cc", *OPTIMISE, INCLUDE, "-c", str(source), "-o", output])
            return output

        harness = host_object(BENCH / "harness" / "bench.c", "harness")
        for case in cases:
            main = host_object(case.path("main.c"), case.name)
            for version in filter(case.has, sorted(versions)):
                name = f"{case.name}.{version}"
                (folder / name).unlink(missing_ok=True)
                missing[name] = "skipped"
                suffix = case.source(version).suffix
                if compiler := find_compiler(version, suffix, gangway_bin):
                    command = compile_command(case, version, compiler, cc, march)
                    commands[name] = [*command, main, harness]
        if "gangway" in versions and (
            gwcc := find_compiler("gangway", ".c", gangway_bin)
        ):
            for probe, arguments in PROBES.items():
                flags = ["-O2", "-acc", f"-gpu=cc{cc}"]
                commands[probe] = [gwcc, *flags, *map(str, arguments)]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            built = list(pool.map(lambda n: link(commands[n], folder / n), commands))

    for name, succeeded in zip(commands, built, strict=True):
        missing[name] = "failed"
        if succeeded:
            del missing[name]
    record.write_text(json.dumps(missing, indent=1))
    if "gcc" in versions and (gcc := find_compiler("gcc", ".c", gangway_bin)):
        shutil.copy(gcc_plugin(gcc), folder)
    if versions & SPECIALISED:
        # A helper from an earlier build would not match these programs.
        (folder / HELPER).unlink(missing_ok=True)
        if (helper := gangway_bin.parent / "lib" / "gangway" / HELPER).exists():
            shutil.copy(helper, folder)
    return all(built)
