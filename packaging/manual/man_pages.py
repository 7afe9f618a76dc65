"""Writes man pages."""

import re

from help_text import Block, Help, Row


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def name_of(command: Help) -> str:
    return "-".join(command.words)


def variables_in(markdown: str) -> Block:
    """The manual's table of environment variables."""
    section = markdown.split("## Environment variables")[1].split("\n#")[0]
    plain = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", section).replace("`", "")
    rows = re.findall(r"^\| ([A-Z]\w+) \| (.*?)\.? \| (.*) \|$", plain, re.MULTILINE)
    return Block(
        "Environment",
        "A program that Gangway has built reads these.",
        [Row(name, f"{what}. Default: {default}.") for name, what, default in rows],
    )


def block_lines(block: Block) -> list[str]:
    lines = [".PP", escape(block.prose)] if block.prose else []
    for row in block.rows:
        lines += [".TP", f"\\fB{escape(row.term)}\\fR", escape(row.meaning)]
    if block.commands:
        lines += [".EX", *map(escape, block.commands), ".EE"]
    return lines


def summary_of(command: Help, everything: list[Help]) -> str:
    listed = {row.term: row.meaning for row in everything[0].subcommands()}
    summary = listed.get(command.words[-1], command.blocks[0].prose.split(". ")[0])
    return summary[0].lower() + summary[1:].removesuffix(".")


def man_page(command: Help, everything: list[Help], more: Block, version: str) -> str:
    name = name_of(command)
    lines = [
        f'.TH {name.upper()} 1 "" "Gangway {version}" "Gangway Manual"',
        ".nh",
        ".ad l",
        ".SH NAME",
        f"{name} \\- {summary_of(command, everything)}",
        ".SH SYNOPSIS",
        "\n.br\n".join(map(escape, command.usages)),
        ".SH DESCRIPTION",
    ]
    for block in command.blocks:
        if not block.title:
            lines += block_lines(block)
    for block in [*command.blocks, more]:
        if block.title:
            words = [w if w[0] == "-" else w.upper() for w in block.title.split()]
            lines += [f".SH {escape(' '.join(words))}", *block_lines(block)]
    others = [f".BR {name_of(each)} (1)" for each in everything if each is not command]
    lines += [".SH SEE ALSO", ",\n".join(others), ".PP"]
    lines.append("The manual is in share/doc/gangway, beside this page's share/man.")
    return "\n".join(lines) + "\n"
