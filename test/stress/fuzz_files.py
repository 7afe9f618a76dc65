"""Damages the files that Gangway stores, and hands them back to it.

Each function returns how many of its inputs were accepted.
"""

import json
import re
import shutil
import struct
from pathlib import Path
from random import Random

from harness import HERE, build_subject, execute, require, require_no_crash, succeed
from mutations import EDGES, TEXTS, damage_bytes, damage_json, damage_words

IMAGE_MAGIC = b"GANGWAY\0"
IMAGE_HEADER = struct.Struct("<8sQQQ")
PROFILE_HEADER = struct.Struct("<8sIIQQ")
TUNING = """gangway-tuning 1
kernel
  file main.c
  function main
  line 17
  code {}
  gpu Emulated GPU
  iterations 256
  lanes {} {}
  each {} {} {}
  speed-up 1.5
end
"""


def images_in(program: bytes) -> list[tuple[int, int]]:
    spans, at = [], program.find(IMAGE_MAGIC)
    while at >= 0:
        _, _, size, parts = IMAGE_HEADER.unpack_from(program, at)
        # The runtime's own copy of the magic is followed by other bytes.
        if 0 < parts < size <= len(program) - at:
            spans.append((at, at + size))
        at = program.find(IMAGE_MAGIC, at + 1)
    return spans


def fuzz_images(random: Random, count: int) -> int:
    """The runtime reads each, and the linker of GPU code every fourth."""
    subject = build_subject()
    clean, accepted = subject.read_bytes(), 0
    linker = Path(shutil.which("gwcc") or "").parents[1] / "lib/gangway/gangway-link"
    for number in range(count):
        subject.write_bytes(
            damage_bytes(random, clean, *random.choice(images_in(clean)))
        )
        outcome = execute(subject, timeout=60, ACC_DEVICE_TYPE="host")
        require_no_crash(outcome)
        expected = "error: " if outcome.status else "ok"
        require(expected in outcome.text, f"it did not say '{expected}'", outcome)
        accepted += outcome.status == 0
        if number % 4 == 0:
            require_no_crash(execute(linker, subject, "-o", "joint.o", timeout=60))
    return accepted


def damage_profile(random: Random, clean: bytes) -> bytes:
    *fields, text_size = PROFILE_HEADER.unpack_from(clean)
    events_end = len(clean) - text_size
    roll = random.random()
    if roll < 0.05:
        return clean[: random.randrange(len(clean))]
    if roll < 0.35:
        first = random.choice(
            [0, PROFILE_HEADER.size, random.randrange(events_end - 64)]
        )
        return damage_bytes(random, clean, first, len(clean))
    contents = json.loads(clean[events_end:])
    damage_json(random, contents)
    text = json.dumps(contents).encode()
    if roll < 0.36:
        text = b"[" * 1000000
    events = clean[PROFILE_HEADER.size : events_end]
    return PROFILE_HEADER.pack(*fields, len(text)) + events + text


def fuzz_profiles(random: Random, count: int) -> int:
    record = ["gangway", "profile", "-o", "clean", str(build_subject()), "busy"]
    succeed("env", "ACC_DEVICE_TYPE=emulated", *record)
    clean, accepted = Path("clean").read_bytes(), 0
    for _ in range(count):
        Path("damaged").write_bytes(damage_profile(random, clean))
        way = random.choice(["--html page --trace trace", "--json", "--csv", "clean"])
        outcome = execute("gangway", "report", *way.split(), "damaged", timeout=60)
        require_no_crash(outcome)
        if outcome.status:
            require("error: 'damaged' " in outcome.text, "no file is named", outcome)
        elif way == "--json":
            json.loads(outcome.text)
        accepted += outcome.status == 0
    return accepted


def fuzz_tuning(random: Random, count: int) -> int:
    """A schedule that is accepted must also give the right result."""
    tuned = Path("gangway.tune")
    subject = build_subject("-gpu=tune")
    succeed("env", "ACC_DEVICE_TYPE=emulated", "gangway", "tune", subject)
    # With no winner there is no hash, and the compiler only parses the file.
    code = re.search(r"code +(\w+)|$", tuned.read_text() if tuned.exists() else "")
    succeed("gwcc", "-acc", "-c", HERE / "subject" / "routine.c")
    accepted = 0
    for _ in range(count):
        sizes = random.choices([1, 1, 1, 2, 3, 32, 33, 64, 1000, 1024], k=5)
        text = TUNING.format(code and code[1] or "1", *sizes)
        if random.random() < 0.5:
            words = re.findall(r"\S+|\s", text)
            others = [*words, *TEXTS, *map(str, EDGES), "nan", "\r", "#"]
            text = "".join(damage_words(random, words, others))
        data = text.encode()
        if random.random() < 0.2:
            data = damage_bytes(random, data, 0, len(data))
        tuned.write_bytes(data)
        source = HERE / "subject" / "main.c"
        outcome = execute("gwcc", "-acc", "-O0", source, "routine.o", timeout=60)
        require_no_crash(outcome)
        if outcome.status:
            require(tuned.name in outcome.text, "no file is named", outcome)
            continue
        outcome = execute("./a.out", timeout=60, ACC_DEVICE_TYPE="emulated")
        require(outcome.text == "ok\n", "the program went wrong", outcome)
        accepted += 1
    return accepted
