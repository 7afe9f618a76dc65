"""Gives the drivers random command lines, made from the flags in the manual."""

import re
from pathlib import Path
from random import Random

from harness import ROOT, compiler_for, execute, require_no_crash
from mutations import TEXTS, damage_words

STRAYS = [*"=,:-@ 0", "cc", "no", "99999999999999999999", "=,", *TEXTS[2:4], "é"]


def fuzz_flags(random: Random, count: int) -> int:
    """Returns how many were accepted."""
    manual = "".join(page.read_text() for page in sorted(ROOT.glob("docs/*.md")))
    flags = sorted(set(re.findall(r"`(-[\w=,:.+-]+)`", manual)))
    pieces = STRAYS + re.findall(r"\w+", " ".join(flags))
    Path("loop").write_text("@loop")
    Path("unclosed").write_text("-acc '-gpu=\\")
    accepted = 0
    for _ in range(count):
        source = Path(random.choice(["a.c", "a.cpp", "a.f90", "a.F"]))
        source.touch()
        words = [str(source), *random.choice([[], ["-c"], ["-acc"], ["-acc", "-c"]])]
        for flag in random.choices(
            [*flags, "@loop", "@unclosed"], k=random.randint(1, 4)
        ):
            if random.random() < 0.4:
                flag = "".join(
                    damage_words(random, re.findall(r"\w+|\W", flag), pieces)
                )
            words.insert(random.randint(0, len(words)), flag)
        outcome = execute(compiler_for(source), "-###", *words, timeout=60)
        outcome.text += f"\nfrom {words}"
        require_no_crash(outcome)
        accepted += outcome.status == 0
    return accepted
