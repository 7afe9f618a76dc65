"""Follows docs/tutorial.md as a reader with no GPU would.

A block marked `sh` is run: each line must succeed, unless it ends in `# fails`.
One marked `diff` is applied to the program. Each line of one marked `output` must
be in what the block before it printed, but for its numbers and spacing.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = "waves.c"


def run(commands: str, folder: Path, environment: dict[str, str]) -> str:
    printed = ""
    for command in commands.splitlines():
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        print(f"$ {command}\n{result.stdout}", end="")
        if (result.returncode != 0) != command.endswith("# fails"):
            sys.exit(f"error: that ended with status {result.returncode}")
        printed += result.stdout
    return printed


def apply(diff: str, source: str) -> str:
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old = "".join(line[1:] for line in lines if line[0] != "+")
        new = "".join(line[1:] for line in lines if line[0] != "-")
        if source.count(old) != 1:
            sys.exit(f"error: this is in {PROGRAM} {source.count(old)} times:\n{old}")
        source = source.replace(old, new)
    return source


def shape_of(text: str) -> str:
    return " ".join(re.sub(r"\d[\d.]*( [mun]?s\b| [kMG]?B\b)?", "0", text).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build" / "bin")
    options = parser.parse_args()
    environment = {
        **os.environ,
        "PATH": f"{options.bin.resolve()}{os.pathsep}{os.environ['PATH']}",
        "N": "128",
        "ACC_DEVICE_TYPE": "emulated",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    printed = ""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(shutil.copy(ROOT / "examples" / "tutorial" / PROGRAM, scratch))
        for kind, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page):
            if kind == "sh":
                printed = run(text, program.parent, environment)
            elif kind == "diff":
                program.write_text(apply(text, program.read_text()))
            elif kind == "output":
                for line in text.splitlines():
                    if shape_of(line) not in shape_of(printed):
                        sys.exit(f"error: that did not print: {line}")


if __name__ == "__main__":
    main()
