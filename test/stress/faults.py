#!/usr/bin/env python3
"""Makes a program meet each fault, and checks how it ends and what it says."""

import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from signal import SIGFPE, SIGILL, SIGINT, SIGSEGV

from harness import HERE, ROOT, execute, judge, parse, parser_for, require, succeed

SOURCE = HERE / "faults.c"


@dataclass
class Fault:
    arguments: str
    status: int
    says: str
    variables: dict[str, str] = field(default_factory=dict)


def at(mark: str) -> str:
    """A pattern for the directive after the comment `mark`, or for its loop."""
    line = [each.strip() for each in SOURCE.read_text().splitlines()].index(
        f"// {mark}"
    ) + 2
    return rf"faults\.c:({line}|{line + 1}): "


def faults_on(device: str) -> Iterator[Fault]:
    counts = "child's status {}, parent's count {}$"
    yield Fault("exit", 3, "^the queued kernel ran$")
    yield Fault("fork-first", 0, counts.format(0, 1))
    yield Fault("fork-idle", 0, counts.format(0, 1))
    yield Fault("fork-cores", 0, counts.format(0, 2))
    yield Fault("interrupt", -SIGINT, at("interrupt") + "note: interrupted")
    yield Fault("interrupt-kernel", -SIGINT, at("long") + "note: interrupted")
    yield Fault("fork-pinned", 0, counts.format(12, 1) + "\nmoved 16$")
    yield Fault("interrupt-handled", 0, r"\Ahandled$")
    if device == "multicore":
        yield Fault("fork-device", 0, counts.format(0, 2))
        for how in ("null", "null-chained"):
            yield Fault(how, -SIGSEGV, at("null") + "error: .* bad address")
    else:
        forked = at("increment") + "error: this process was forked(?s:.*)"
        yield Fault("fork-device", 0, forked + counts.format(1, 2))
        yield Fault("full", 1, at("full") + "error: out of device memory: 'vast")
        yield Fault("pieces", 1, at("pieces") + "error: out of device memory: 'part")
        yield Fault("pieces-freed", 0, "^refused, count 1$")
        for how in ("null", "exit-after-fault"):
            yield Fault(how, 1, at("null") + "error: .*(outside device|illegal memory)")
    if device == "nvidia":
        yield Fault("fork-counted", 0, "note: a forked child cannot use CUDA")
        yield Fault("trap", 1, at("trap") + "error: .* failed on the GPU")
    else:
        yield Fault("trap", -SIGILL, at("trap") + "error: this kernel trapped")
        yield Fault("divide", -SIGFPE, at("divide") + "error: .* by zero")
    if device in ("nvidia", "emulated"):
        yield Fault("recurse 2000", 1, at("recurse") + "error: (?s:.*)STACKSIZE")
        yield Fault(
            "recurse 2000", 0, "^depth 2000$", {"NV_ACC_CUDA_STACKSIZE": "256K"}
        )
    else:
        yield Fault("recurse 1000000000", -SIGSEGV, at("recurse") + "error: .* stack")


def meet(program: Path, device: str, fault: Fault) -> None:
    variables = {"ACC_DEVICE_TYPE": device, "ACC_NUM_CORES": "2", **fault.variables}
    variables["GANGWAY_EMULATED_MEMORY"] = "64MB"
    outcome = execute(program, *fault.arguments.split(), timeout=60, **variables)
    require(outcome.status == fault.status, f"exit status {outcome.status}", outcome)
    count = len(re.findall(fault.says, outcome.text, re.MULTILINE))
    require(count == 1, f"it said /{fault.says}/ {count} times", outcome)


def meet_driver(program: Path, code: str | None, fault: Fault) -> None:
    """`code` is the driver's source; without it the driver is an empty file."""
    Path("libcuda.so.1").touch()
    if code:
        Path("driver.c").write_text(code)
        succeed("gwcc", "-shared", f"-I{ROOT}/src", "driver.c", "-o", "libcuda.so.1")
    fault.variables["LD_LIBRARY_PATH"] = str(Path.cwd())
    meet(program, "", fault)


def answering(code: int) -> str:
    """A driver all of whose functions return `code`."""
    return (
        f"#define GANGWAY_CUDA(Name, Symbol, ...) int Symbol(void) {{ return {code}; }}\n"
        '#include "runtime/devices/nvidia/Cuda.def"\n'
    )


DRIVERS = {
    "an old driver": ("int cuInit(void) { return 0; }", 1, "error: .* is too old"),
    "a damaged driver": (None, 1, "error: cannot load NVIDIA's driver: .*libcuda"),
    "a driver for another kernel": (answering(803), 1, "does not match the kernel"),
    "a driver with no GPU": (answering(100), 0, "all CPU cores .*finds no GPU"),
    "the toolkit's stub": (answering(34), 0, "all CPU cores .*stub, not a driver"),
}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--devices", default="emulated,multicore", help="with commas")
    parser.add_argument("--program", type=Path, help="faults.c, if it is built already")
    options = parse(parser)
    with tempfile.TemporaryDirectory() as scratch:
        program = (options.program or Path(scratch, "faults")).resolve()
        cases = [
            (f"{fault.arguments} on {device}", partial(meet, program, device, fault))
            for device in options.devices.split(",")
            for fault in faults_on(device)
        ]
        if not options.program:
            succeed("gwcc", "-acc", "-gpu=pinned", "-O2", SOURCE, "-o", program)
            cases += [
                (
                    name,
                    partial(
                        meet_driver, program, code, Fault("increment", status, says)
                    ),
                )
                for name, (code, status, says) in DRIVERS.items()
            ]
        return judge(cases, options.filter)


if __name__ == "__main__":
    sys.exit(main())
