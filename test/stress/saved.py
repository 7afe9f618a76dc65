#!/usr/bin/env python3
"""Saves a source in each way that editors and people do. The report of -Minfo and
the program's output must be those of the clean one."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import which

from harness import HERE, compiler_for, execute, judge, parse, parser_for, require

NAME = "größe_数"
Change = Callable[[str], str]


def in_directives(change: Change) -> Change:
    pattern = r"(?mi)^(#pragma acc|[!c]\$acc.)(.*)$"
    return lambda text: re.sub(pattern, lambda line: line[1] + change(line[2]), text)


ANY: dict[str, Change] = {
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blanks at the ends of lines, and no last newline": lambda text: re.sub(
        r"(?<!\\)\n", " \t\n", text
    ).rstrip(),
    "tabs": in_directives(lambda text: text.replace(" ", "\t")),
    "Latin-1 in comments": lambda text: text.replace("COMMENT", "caf\udce9 \udcff"),
}
C: dict[str, Change] = {
    "an indented hash": lambda text: text.replace("#pragma acc", "\t#\tpragma  acc"),
    "non-ASCII names": lambda text: text.replace("field", NAME),
}
FORTRAN: dict[str, Change] = {
    "capitals": str.upper,
    "mixed case": in_directives(str.title),
}
CHANGES = {"sample.c": ANY | C, "sample.f90": ANY | FORTRAN, "sample.f": ANY | FORTRAN}


def result_of(text: str, source: Path) -> str:
    source.parent.mkdir(exist_ok=True)
    source.write_bytes(text.encode(errors="surrogateescape"))
    flags = ["-acc", "-O0", "-w", "-Minfo=accel"]
    built = execute(compiler_for(source), *flags, source, "-o", "program")
    require(built.status == 0, "it did not compile", built)
    ran = execute("./program", ACC_DEVICE_TYPE="emulated")
    require(ran.status == 0 and "ok" in ran.text.lower(), "it did not run", ran)
    return (built.text + ran.text).replace(NAME, "field").lower()


def main() -> int:
    options = parse(parser_for(__doc__))
    clean: dict[str, str] = {}

    def check(name: str, change: Change) -> None:
        text = (HERE / "samples" / name).read_text()
        require(change(text) != text, "nothing changed")
        if name not in clean:
            clean[name] = result_of(text, Path(name))
        result = result_of(change(text), Path(f"a {NAME} \udce9", name))
        require(result == clean[name], f"it gave\n{result}\nand not\n{clean[name]}")

    cases = [
        (f"{name} with {how}", partial(check, name, change))
        for name, changes in CHANGES.items()
        if which(compiler_for(name))
        for how, change in changes.items()
    ]
    return judge(cases, options.filter)


if __name__ == "__main__":
    sys.exit(main())
