"""Writes a saved run's figures and chart into the manual's speed page."""

import re
from pathlib import Path

from . import chart
from .cases import GENERAL, HELD_OUT, KERNELS, SUITES, TABLES, TWINS, Suite
from .results import Results, Times, mean, worst

BASELINES = {"gpu": "CUDA", "cpu": "OpenMP"}
OTHERS = {"fortran": "Fortran ÷ C", "arrays": "array syntax ÷ C", "gcc": "GCC ÷ CUDA"}
CAPTIONS = {
    "memory": "Copies and memory on the GPU. A first upload includes its allocation.",
    "applications": "The programs in `examples/fortran`, as each reports its time.",
    "versions": "Other versions of the same cases, on the GPU:",
}


def table(rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in rows]
    lines.insert(1, "|---" * len(rows[0]) + "|")
    return "\n".join(lines)


def milliseconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{1000 * seconds:.3g}" if seconds < 0.9995 else f"{1000 * seconds:,.0f}"


def ratio_cell(ratios: dict[str, float], case: str) -> str:
    return f"{ratios[case]:.2f}" if case in ratios else ""


def main_ratios(
    results: Results, key: str, suite: Suite = SUITES["kernels"]
) -> dict[str, float]:
    times = results.tables.get(key + suite.suffix)
    return times.ratios("gangway", TABLES[key].versions[0]) if times else {}


def case_label(case: str) -> str:
    return f"`{case}`" + (", held out" if case in HELD_OUT else "")


def main_table(results: Results, suite: Suite) -> str:
    cases = sorted((case.name for case in suite.cases), key=HELD_OUT.__contains__)
    groups = suite.groups()
    titles = [f"**{title}**" for title in [*groups, "worst"]]
    columns = [["case", *map(case_label, cases), *titles]]

    def add_ratios(heading: str, ratios: dict[str, float]) -> None:
        cells = [ratio_cell(ratios, case) or "no result" for case in cases]
        totals = [mean(ratios, group, 2) for group in groups.values()]
        totals.append(worst(ratios, groups["geometric mean"], 2))
        columns.append([heading, *cells, *(f"**{total}**" for total in totals)])

    for key, name in BASELINES.items():
        times, baseline = results.tables[key + suite.suffix], TABLES[key].versions[0]
        for heading, version in [(name, baseline), ("Gangway", "gangway")]:
            seconds = [times.seconds.get(case, {}).get(version) for case in cases]
            cells = [*map(milliseconds, seconds), *[""] * len(titles)]
            columns.append([f"{heading}, ms", *cells])
        add_ratios(f"÷ {name}", main_ratios(results, key, suite))
        if general := times.ratios(GENERAL, baseline):
            add_ratios(f"not specialised ÷ {name}", general)
    rows = [list(row) for row in zip(*columns, strict=True)]
    gpu, cpu = (results.tables[key + suite.suffix].hardware for key in TABLES)
    return f"The GPU is an {gpu}. `multicore` has {cpu}.\n\n{table(rows)}"


def is_measured(results: Results, suite: Suite) -> bool:
    """Whether the runs have the suite. Having only one of its tables is an error."""
    lacking = [
        n for key, n in BASELINES.items() if not main_ratios(results, key, suite)
    ]
    if len(lacking) == 1:
        raise SystemExit(f"error: no saved run compares Gangway with {lacking[0]}")
    return not lacking


def losses(results: Results) -> str:
    lines = []
    for key, name in BASELINES.items():
        ratios = [main_ratios(results, key, suite) for suite in SUITES.values()]
        pairs = [pair for each in ratios for pair in each.items()]
        worst_first = sorted(pairs, key=lambda pair: -pair[1])
        lost = [f"`{c}` {ratio:.2f}" for c, ratio in worst_first if round(ratio, 2) > 1]
        lines.append(f"- Against {name}: {', '.join(lost) or 'none'}.")
    return "\n".join(lines)


def other_versions(times: Times) -> str:
    columns = {v: times.ratios(v, TWINS.get(v, "cuda")) for v in OTHERS}
    columns = {version: ratios for version, ratios in columns.items() if ratios}
    if not columns:
        return ""
    rows = [["case", *(OTHERS[version] for version in columns)]]
    for case in KERNELS:
        cells = [ratio_cell(ratios, case.name) for ratios in columns.values()]
        rows += [[f"`{case.name}`", *cells]] if any(cells) else []
    means = [mean(ratios, list(ratios), 2) for ratios in columns.values()]
    return table([*rows, ["geometric mean", *means]])


def sections(results: Results) -> dict[str, str]:
    measures = {name: dict(figures) for name, figures in results.measures.items()}
    compared = {}
    if is_measured(results, SUITES["kernels"]):
        for case, seconds in results.tables["gpu"].seconds.items():
            if "pageable" in seconds:
                label = f"`{case}` without `-gpu=pinned`, once warm"
                figure = f"{milliseconds(seconds['pageable'])} ms"
                measures.setdefault("memory", {})[label] = figure
        compared["figures"] = main_table(results, SUITES["kernels"])
        compared["losses"] = losses(results)
        compared["versions"] = other_versions(results.tables["gpu"])
    if is_measured(results, SUITES["patterns"]):
        compared["patterns"] = main_table(results, SUITES["patterns"])
    if not compared:
        raise SystemExit("error: no saved run compares Gangway with CUDA and OpenMP")
    return compared | {
        name: table([["measure", "figure"], *map(list, figures.items())])
        for name, figures in measures.items()
        if figures
    }


def write_page(results: Results, page: Path) -> None:
    """A section that the run has no figures for stays as it is."""
    content = page.read_text()
    for name, body in sections(results).items():
        found = re.search(f"(?s)<!-- bench/run: {name} -->(.*?)<!-- end -->", content)
        if not found:
            raise SystemExit(f"error: {page} has no section marked '{name}'")
        if body:
            start, end = found.span(1)
            body = f"{CAPTIONS[name]}\n\n{body}" if name in CAPTIONS else body
            content = f"{content[:start]}\n\n{body}\n\n{content[end:]}"
    page.write_text(content)
    if not is_measured(results, SUITES["kernels"]):
        return
    panels = {
        f"{TABLES[key].title}: time ÷ {name}'s": main_ratios(results, key)
        for key, name in BASELINES.items()
    }
    page.with_suffix(".svg").write_text(chart.draw(panels))
