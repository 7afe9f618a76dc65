"""Runs built programs, and gives each its own verdict: after one crashes, stops or
hangs, the binary is started again at the next."""

import os
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from building import STEPS, Batch

# What a program may be seen to do, in the order of the summary's columns.
EVENTS = ["optimistic", "fallback", "fused", "apart", "swapped", *STEPS]
EVENTS += ["shared-launches", "fusion", "halo-fusion", "asked", "stopped"]
# A program may rightly stop and ask for a clause on a pointer, or for a colon.
QUESTION = re.compile("its size is not known|may be a length or one element")
# The errors that a time loop plans. The mock driver stops before it would print one.
PLANNED = re.compile("planned|is not present|call.uni __gw_fail")
SHOWN_LINES = 6


@dataclass
class Verdict:
    batch: Batch
    name: str
    device: str
    fault: str = ""
    events: set[str] = field(default_factory=set)
    # The rounds that a time loop finished.
    loops: int = 0

    @property
    def kind(self) -> str:
        return self.name.rstrip("0123456789")

    def describe(self) -> str:
        batch, number = self.batch, self.name.removeprefix(self.kind)
        again = f"--language {batch.language} --seeds {batch.seed} --programs {number}"
        again += " --steps" * (batch.drawn is not None)
        lines = "".join(f"\n    {a}" for a in self.fault.splitlines()[:SHOWN_LINES])
        return f"FAIL {self.device}: {again} --kinds {self.kind}{lines}"


def judge(verdict: Verdict, lines: list[str], ending: str) -> None:
    """`ending` tells how the process ended in this program, if it did."""
    events, batch, said = verdict.events, verdict.batch, []
    for line in lines:
        if line.startswith("launch "):
            version = re.search(r" version=(\w+)", line)
            events.add(version[1] if version else "optimistic")
        elif line.startswith("swap "):
            events.add("swapped")
        elif line.startswith("fuse "):
            events.add(line.rpartition(" by=")[2])
        elif line == "round":
            verdict.loops += 1
        else:
            said.append(line)
    if verdict.name in batch.joined and "fused" not in events:
        events.add("apart")
    if verdict.name in batch.fused and "optimistic" in events:
        events.add("fused")
    if "optimistic" in events:
        events.update(batch.steps.get(verdict.name, []))
    wrong = [line for line in said if line.startswith("wrong ")]
    if "doomed" in said and not wrong:
        events.add("stopped")
        if not (ending and "due" in said and any(map(PLANNED.search, said))):
            verdict.fault = "\n".join(["it did not stop at its error", ending, *said])
    elif ending and any(QUESTION.search(line) for line in said):
        events.add("asked")
    elif ending:
        verdict.fault = "\n".join([ending, *said])
    else:
        verdict.fault = "\n".join(wrong)


def run_batch(
    folder: Path, batch: Batch, device: str, seconds: int, rounds: int
) -> list[Verdict]:
    environment = {
        # Several threads even on a small machine, and an uneven share for each.
        "ACC_NUM_CORES": "3",
        "GANGWAY_EMULATED_SEED": str(batch.seed),
        # A CPU writes past its caches only what does not fit them.
        "GANGWAY_CACHE_SIZE": "1KB" if batch.seed % 2 else "32MB",
        **os.environ,
        "ACC_DEVICE_TYPE": device,
        "NV_ACC_NOTIFY": "1",
        "TIME_LIMIT": str(seconds),
        "ROUNDS": str(rounds),
    }
    verdicts: list[Verdict] = []
    while len(verdicts) < len(batch.names):
        result = subprocess.run(
            [folder / batch.binary],
            env=environment,
            text=True,
            errors="replace",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        status = result.returncode
        text, ended, _ = result.stdout.partition("\nend\n")
        ending = (
            f"killed by signal {-status}" if status < 0 else f"exit status {status}"
        )
        # If no program began, the next one takes the blame.
        outputs = re.split(r"^begin \w+$\n?", text, flags=re.MULTILINE)[1:] or [text]
        for number, output in enumerate(outputs, start=1):
            verdict = Verdict(batch, batch.names[len(verdicts)], device)
            cut_short = number == len(outputs) and (status < 0 or not ended)
            judge(verdict, output.splitlines(), ending * cut_short)
            verdicts.append(verdict)
        environment["RESUME_AFTER"] = verdicts[-1].name
    return verdicts


def summarise(verdicts: list[Verdict]) -> dict[str, Counter[str]]:
    """For each kind and for all: how many programs did each thing, on any device."""
    programs: dict[tuple[str, int, str], set[str]] = defaultdict(set)
    for each in verdicts:
        seen = {"programs", *each.events, *(["failed"] if each.fault else [])}
        programs[each.kind, each.batch.seed, each.name] |= seen
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for (kind, _, _), seen in programs.items():
        table[kind].update(seen)
    return {**table, "all": sum(table.values(), Counter())}


def print_summary(table: dict[str, Counter[str]]) -> None:
    columns = ["programs", *EVENTS, "failed"]
    print(f"{'kind':<13}", *columns)
    for kind, counts in table.items():
        print(f"{kind:<13}", *(f"{counts[a]:>{len(a)}}" for a in columns))
