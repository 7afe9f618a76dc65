"""Writes a saved run's figures and chart into the manual's speed page."""

import re
from pathlib import Path

from . import chart
from .cases import CASES, HELD_OUT, TABLES, TWINS
from .results import GROUPS, Results, Times, mean

BASELINES = {"gpu": "CUDA", "cpu": "OpenMP"}
OTHERS = {"fortran": "Fortran ÷ C", "arrays": "array syntax ÷ C", "gcc": "GCC ÷ CUDA"}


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


def main_ratios(results: Results, key: str) -> dict[str, float]:
    return results.tables[key].ratios("gangway", TABLES[key].versions[0])


def main_table(results: Results) -> str:
    ratios = {key: main_ratios(results, key) for key in TABLES}
    rows = [["case"]]
    for name in BASELINES.values():
        rows[0] += [f"{name}, ms", "Gangway, ms", f"÷ {name}"]
    for case in sorted((c.name for c in CASES), key=HELD_OUT.__contains__):
        rows.append([f"`{case}`" + (", held out" if case in HELD_OUT else "")])
        for key, kind in TABLES.items():
            seconds = results.tables[key].seconds.get(case, {})
            rows[-1] += [
                milliseconds(seconds.get(kind.versions[0])),
                milliseconds(seconds.get("gangway")),
                ratio_cell(ratios[key], case) or "no result",
            ]
    for title, group in GROUPS.items():
        rows.append([f"**{title}**"])
        for key in TABLES:
            rows[-1] += ["", "", f"**{mean(ratios[key], group, 2)}**"]
    gpu, cpu = (results.tables[key].hardware for key in TABLES)
    return f"The GPU is an {gpu}. `multicore` has {cpu}.\n\n{table(rows)}"


def losses(results: Results) -> str:
    lines = []
    for key, name in BASELINES.items():
        worst_first = sorted(main_ratios(results, key).items(), key=lambda r: -r[1])
        lost = [f"`{c}` {ratio:.2f}" for c, ratio in worst_first if round(ratio, 2) > 1]
        lines.append(f"- Against {name}: {', '.join(lost) or 'none'}.")
    return "\n".join(lines)


def other_versions(times: Times) -> str:
    columns = {v: times.ratios(v, TWINS.get(v, "cuda")) for v in OTHERS}
    columns = {version: ratios for version, ratios in columns.items() if ratios}
    if not columns:
        return ""
    rows = [["case", *(OTHERS[version] for version in columns)]]
    for case in CASES:
        cells = [ratio_cell(ratios, case.name) for ratios in columns.values()]
        rows += [[f"`{case.name}`", *cells]] if any(cells) else []
    means = [mean(ratios, list(ratios), 2) for ratios in columns.values()]
    return table([*rows, ["geometric mean", *means]])


def sections(results: Results) -> dict[str, str]:
    measures = {name: dict(figures) for name, figures in results.measures.items()}
    for case, seconds in results.tables["gpu"].seconds.items():
        if "pageable" in seconds:
            label = f"`{case}` without `-gpu=pinned`, once warm"
            figure = f"{milliseconds(seconds['pageable'])} ms"
            measures.setdefault("memory", {})[label] = figure
    return {
        "figures": main_table(results),
        "losses": losses(results),
        "versions": other_versions(results.tables["gpu"]),
    } | {
        name: table([["measure", "figure"], *map(list, figures.items())])
        for name, figures in measures.items()
        if figures
    }


def write_page(results: Results, page: Path) -> None:
    """A section that the run has no figures for stays as it is."""
    for key, name in BASELINES.items():
        if key not in results.tables or not main_ratios(results, key):
            raise SystemExit(f"error: no saved run compares Gangway with {name}")
    content = page.read_text()
    for name, body in sections(results).items():
        found = re.search(f"(?s)<!-- bench/run: {name} -->(.*?)<!-- end -->", content)
        if not found:
            raise SystemExit(f"error: {page} has no section marked '{name}'")
        if body:
            start, end = found.span(1)
            content = f"{content[:start]}\n\n{body}\n\n{content[end:]}"
    page.write_text(content)
    panels = {
        f"{TABLES[key].title}: time ÷ {name}'s": main_ratios(results, key)
        for key, name in BASELINES.items()
    }
    page.with_suffix(".svg").write_text(chart.draw(panels))
