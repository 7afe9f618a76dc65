"""Reads what a command's --help prints."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Row:
    """`  -o FILE   Where to keep it`, with the lines that continue it."""

    term: str
    meaning: str


@dataclass
class Block:
    """What stands between blank lines: a title, then prose, rows or commands."""

    title: str = ""
    prose: str = ""
    rows: list[Row] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)


@dataclass
class Help:
    words: list[str]
    usages: list[str]
    blocks: list[Block]

    def subcommands(self) -> list[Row]:
        return [
            Row(row.term.split()[0], row.meaning)
            for block in self.blocks
            if block.title == "Commands"
            for row in block.rows
        ]

    def flags(self) -> list[Row]:
        """Each word that can be typed. One that takes a value ends in `=`."""
        flags = []
        for block in self.blocks:
            values_of = re.fullmatch(r"Values of (-\S+)", block.title)
            for row in block.rows:
                for spelling in row.term.split(", "):
                    word = values_of[1] + spelling if values_of else spelling
                    if flag := re.match(r"-[-\w]+(=[a-z][-a-z:]*(?=$|\[)|=)?", word):
                        flags.append(Row(flag[0], row.meaning))
        return list({flag.term: flag for flag in reversed(flags)}.values())[::-1]


def parse_block(text: str) -> Block:
    block = Block()
    if title := re.match(r"(\S.*):\n(?= )", text):
        block.title, text = title[1], text[title.end() :]
    for line in text.splitlines():
        if not line.startswith(" "):
            block.prose = f"{block.prose} {line}".strip()
        elif block.title.startswith("Example"):
            block.commands.append(line.strip())
        elif line.startswith("   ") and block.rows:
            row = block.rows[-1]
            row.meaning = f"{row.meaning} {line.strip()}".strip()
        else:
            term, _, meaning = line.strip().partition("  ")
            block.rows.append(Row(term, meaning.strip()))
    return block


def read_help(bin_folder: Path, *words: str) -> Help:
    text = subprocess.check_output(
        [bin_folder / words[0], *words[1:], "--help"], text=True
    )
    usage, *blocks = text.strip().split("\n\n")
    usages = [line.strip() for line in usage.removeprefix("Usage:").splitlines()]
    return Help(list(words), usages, [parse_block(block) for block in blocks])


def read_all(bin_folder: Path) -> list[Help]:
    """The help of `gangway`, of each of its commands, and of the compilers."""
    main = read_help(bin_folder, "gangway")
    return [
        main,
        *(read_help(bin_folder, "gangway", row.term) for row in main.subcommands()),
        *(read_help(bin_folder, name) for name in ("gwcc", "gwc++", "gwfortran")),
    ]
