"""Compiles files of random directives, about half of them well formed.

Those that get an error are dropped and the rest compiled again, so that what
the parser accepts also meets the later passes.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from harness import Failure, compiler_for, execute, require, require_no_crash
from mutations import damage_words

DATA = "copy(V) copyin(V) copyout(V) create(V) present(V) no_create(V) copy(always:V) "
DATA += "copyout(zero:V) copyin(readonly:V,V) deviceptr(V) attach(V) "
QUEUES = "async async(E) wait wait(E,E) wait(devnum:E:queues:E) if(C) "
SERIAL = DATA + QUEUES + "self(C) default(present) default(none) device_type(nvidia) "
SIZES = "num_gangs(E) num_gangs(E,E) num_workers(E) vector_length(E) dtype(*) "
OWN = "private(V) reduction(+:V) reduction(max:V) "
LOOP = OWN + "gang worker vector seq auto independent collapse(E) collapse(force:2) "
LOOP += "tile(E,E) tile(*) gang(E) vector(length:E) gang(dim:E) gang(static:*) "
CLAUSES = {
    "parallel": SERIAL + SIZES + OWN + "firstprivate(V)",
    "parallel loop": SERIAL + SIZES + LOOP * 3 + "firstprivate(V)",
    "kernels": SERIAL + SIZES,
    "kernels loop": SERIAL + SIZES + LOOP * 3,
    "serial loop": SERIAL + LOOP,
    "loop": LOOP,
    "data": DATA + QUEUES,
    "enter data": QUEUES + "copyin(V) create(V) attach(V) " * 3,
    "exit data": QUEUES + "copyout(V) delete(V) detach(V) finalize " * 3,
    "update": QUEUES + "self(V) host(V) device(V) if_present " * 3,
    "host_data": "use_device(V) use_device(V,V) if(C) if_present",
    "declare": DATA + "device_resident(V) link(V)",
    "routine": "seq gang worker vector nohost bind(V) (V)",
    "set": "default_async(E) device_num(E) device_type(nvidia) if(C)",
    "init": "device_num(E) device_type(host,nvidia) if(C)",
    "wait": QUEUES + "(E)",
    "cache": "(V) (readonly:V)",
    "atomic": "read write update capture if(C)",
}
VALUES = ["n", "1", "2", "2", "3", "32", "n+1", "0", "-1", "2147483647", "x", "i"]
STRAYS = [*"()[]{},:;*+-&.?#'\"\\%=<!é", "::", "99999999999999999999", "end", "_Pragma"]


@dataclass
class Language:
    sentinel: str
    head: str
    # A procedure with a directive before its loops, and one inside them.
    procedure: str
    variables: str
    limitless: list[str]


C = Language(
    "#pragma acc",
    "struct S { int k; double v[4], *p; struct S *next; };\nint g[9];\n",
    """void f{number}(int n, double *p, double **q, struct S s, struct S *t) {{
  double a[8][8], x = 0, w[n]; const int c = 1; void *u = p; int i = 0;
{outer}
  for (i = 0; i < n; i++)
{inner}
    for (int j = 0; j < 8; j++)
      x += a[i][j] + p[j];
  w[0] = x + c;
}}
""",
    """n x a a[0:n] a[1:2][0:8] a[i] a[i][0] a[:] p p[0:n] p[:n] p[n:] q[0:n][0:n] q[i][0:2]
    s s.k s.v s.p[0:n] t t[0:1] t->next->p[0:n] w w[0:n] c u g f0 *p i j""",
    ["-ferror-limit=0"],
)
FORTRAN = Language(
    "!$acc",
    """module m
type r
  integer k
  real v(4)
  real, allocatable :: p(:)
end type
integer g(9)
end module
""",
    """subroutine f{number}(n, p, q, s, t, u)
  use m
  integer, parameter :: c = 1
  real a(8, 8), w(n), u(*), q(:, :)
  real, pointer :: p(:)
  type(r) s, t(2)
  character(3) z
  common /b/ y
{outer}
  do i = 1, n
{inner}
    do j = 1, 8
      x = x + a(j, i) + p(j)
    end do
  end do
{end}
  w(1) = x
end
""",
    """n x a a(:,1:n) a(1:2,:) a(1,i) a(::2,1) p p(1:n) p(n:) q q(:,i) s s%k s%v s%p(1:n)
    t t(1)%p t%k w w(1:n) c u u(1:n) g z z(1:2) /b/ f0 i j""",
    [],
)
LANGUAGES = {".c": C, ".cpp": C, ".f90": FORTRAN}


def draw_directive(random: Random, name: str, language: Language) -> str:
    choices = {"V": language.variables.split(), "E": VALUES, "C": ["n>1", "x<2", "n"]}

    def clauses(of: str, count: int) -> list[str]:
        text = " ".join(random.choices(CLAUSES[of].split(), k=count))
        text = re.sub("[VEC]", lambda letter: random.choice(choices[letter[0]]), text)
        return re.findall(r"\w+|->|\S", text)

    words = name.split() + clauses(name, random.choice([1, 1, 2, 2, 3]))
    if random.random() < 0.35:
        others = STRAYS + clauses(random.choice(list(CLAUSES)), 6) + list(CLAUSES)
        words = damage_words(random, words, others)
    # A backslash at the end would take the next line too.
    return f"{language.sentinel} {' '.join(words)}".rstrip("\\ ")


def draw_procedure(random: Random, number: int, language: Language) -> str:
    names = list(CLAUSES)
    name = random.choice(names + names[:5] * 2)
    outer, inner = draw_directive(random, name, language), ""
    if name in names[:5] and random.random() < 0.4:
        inside = random.choice(["loop", "loop", "loop", "cache", *names[::4]])
        inner = draw_directive(random, inside, language)
    is_block = name in ("parallel", "kernels", "data", "host_data")
    end = f"!$acc end {name}" if is_block else ""
    return language.procedure.format(number=number, outer=outer, inner=inner, end=end)


def compile_until_clean(source: Path, procedures: list[str]) -> int:
    """Returns how many are accepted."""
    language = LANGUAGES[source.suffix]
    while procedures:
        source.write_text(language.head + "".join(procedures))
        command = [compiler_for(source), "-acc", "-O0", "-w", *language.limitless]
        outcome = execute(*command, "-c", source, timeout=300)
        require_no_crash(outcome)
        if outcome.status == 0:
            break
        lines = re.findall(rf"{source}:(\d+):(?:\d+:)? (?:fatal )?error", outcome.text)
        require(lines, "no error has a line", outcome)
        first, length = language.head.count("\n") + 1, language.procedure.count("\n")
        last = len(procedures) - 1
        wrong = {min(max((int(line) - first) // length, 0), last) for line in lines}
        procedures = [each for k, each in enumerate(procedures) if k not in wrong]
    return len(procedures)


def blame(source: Path, procedures: list[str], failure: Failure) -> str:
    """Drops all the procedures that it can while the failure stays."""
    size = len(procedures)
    while size := size // 2:
        for start in reversed(range(0, len(procedures), size)):
            rest = procedures[:start] + procedures[start + size :]
            try:
                compile_until_clean(source, rest)
            except Failure as smaller:
                procedures, failure = rest, smaller
    text = LANGUAGES[source.suffix].head + "".join(procedures)
    kept = source.with_stem(f"failure{len(list(Path().glob('failure*')))}")
    kept.write_text(text)
    lines = [line for line in text.splitlines() if "acc" in line]
    return "\n    ".join([f"\n  {kept}", *lines[:6], str(failure)])


def fuzz_directives(suffix: str, random: Random, count: int) -> int:
    source, accepted, failures = Path(f"fuzzed{suffix}"), 0, []
    # Flang may stop at its first error.
    batch = 10 if suffix == ".f90" else 100
    for start in range(0, count, batch):
        numbers = range(min(batch, count - start))
        procedures = [draw_procedure(random, k, LANGUAGES[suffix]) for k in numbers]
        try:
            accepted += compile_until_clean(source, procedures)
        except Failure as failure:
            failures.append(blame(source, procedures, failure))
    require(not failures, "".join(failures))
    return accepted
