"""Writes shell completions. Each function takes one program's helps: its own,
then those of its commands."""

from shlex import quote

from help_text import Help, Row

BASH = """\
{function}() {{
  # Bash splits words at = and :, and replaces only what follows them.
  local line=${{COMP_LINE:0:COMP_POINT}} words=
  local word=${{line##*[[:space:]]}}
  case ${{COMP_CWORD}}:${{COMP_WORDS[1]}} in
{cases}
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  [[ ${{COMPREPLY[*]}} == *= ]] && compopt -o nospace 2>/dev/null
  COMPREPLY=("${{COMPREPLY[@]#"${{word%"$2"}}"}}")
}}
complete -o default -o bashdefault -F {function} {program}
"""

ZSH = """\
#compdef {program}
local -a choices
case $CURRENT:$words[2] in
{cases}
esac
local -a valued=(${{(M)choices:#[^:]#=:*}})
choices=(${{choices:|valued}})
_describe option choices -- valued -S '' || _files
"""


def first_sentence(text: str) -> str:
    return text.split(". ")[0].removesuffix(".")


def cases(helps: list[Help], first: int) -> list[tuple[str, list[Row], bool]]:
    """Patterns for `POSITION:COMMAND`, their words, and whether only flags fit."""
    main, *commands = helps
    if not commands:
        return [("*", main.flags(), True)]
    return [(f"{first}:*", main.subcommands() + main.flags(), False)] + [
        (f"*:{command.words[1]}", command.flags(), True) for command in commands
    ]


def bash(helps: list[Help]) -> str:
    program = helps[0].words[0]
    lines = [
        f"  {pattern}) {'[[ $word == -* ]] && ' if only_flags else ''}"
        f"words={quote(' '.join(row.term for row in rows))} ;;"
        for pattern, rows, only_flags in cases(helps, 1)
    ]
    function = "_" + program.replace("+", "x")
    return BASH.format(function=function, program=program, cases="\n".join(lines))


def zsh(helps: list[Help]) -> str:
    def entry(row: Row) -> str:
        return quote(row.term.replace(":", "\\:") + ":" + first_sentence(row.meaning))

    lines = [
        f"({pattern}) {'[[ $PREFIX == -* ]] && ' if only_flags else ''}choices=(\n  "
        + "\n  ".join(map(entry, rows))
        + ") ;;"
        for pattern, rows, only_flags in cases(helps, 2)
    ]
    return ZSH.format(program=helps[0].words[0], cases="\n".join(lines))


def fish(helps: list[Help]) -> str:
    def line(condition: str, row: Row) -> str:
        if row.term.startswith("--"):
            word = f"-l {row.term[2:]}"
        elif row.term.startswith("-"):
            word = f"-o {row.term[1:]}"
        else:
            word = f"-f -a {row.term}"
        meaning = quote(first_sentence(row.meaning))
        return f"complete -c {main.words[0]} -n {quote(condition)} {word} -d {meaning}"

    main, *commands = helps
    at_first = "__fish_use_subcommand" if commands else "true"
    lines = [line(at_first, row) for row in main.subcommands() + main.flags()]
    for command in commands:
        condition = f"__fish_seen_subcommand_from {command.words[1]}"
        lines += [line(condition, row) for row in command.flags()]
    return "\n".join(lines) + "\n"
