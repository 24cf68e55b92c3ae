#!/usr/bin/env python3
"""Rewrites the tables and the plot of docs/performance.md from the file that `./run bench --json FILE` wrote."""

import argparse
import json
import re
from pathlib import Path

import matplotlib.pyplot as plot

from results import Row, duration
from run import SECTIONS

PAGE = Path(__file__).parents[2] / "docs/performance.md"
PLOTTED = {"real": "length", "planes": "size"}
COLOURS = {"fftw": "#d9632b", "mkl": "#3b6fb6"}


def rounded(value: float) -> float:
    """Runs differ by a tenth or more, so a third digit would be noise."""
    return float(f"{value:.2g}")


def weakest_variants(rows: list[Row]) -> list[Row]:
    """Rows named "work: variant" become one for each work, with the longest time and the lowest ratios."""
    works: dict[str, list[Row]] = {}
    for row in rows:
        works.setdefault(row.name.partition(": ")[0], []).append(row)
    return [Row(name, max(row.seconds for row in group),
                {rival: min(row.ratios[rival] for row in group) for rival in group[0].ratios})
            if len(group) > 1 else group[0] for name, group in works.items()]


def costliest_settings(rows: list[Row]) -> list[Row]:
    """Of the thousands of rows of `wide`, the first for each of the costliest options. A name ends with its option."""
    firsts: dict[str, Row] = {}
    for row in rows:
        firsts.setdefault(row.name.rpartition(" ")[2], row)
    return list(firsts.values())[:16]


def table(sections: dict[str, list[Row]]) -> str:
    lines = [["Section", "Work", "kfft", "Faster than", "Notes"], ["---", "---", "--:", "---", "---"]]
    for section, rows in zip(sections, map(weakest_variants, sections.values())):
        for row in rows:
            ratios = ", ".join(f"{rival} {rounded(ratio):g}×" for rival, ratio in row.ratios.items())
            note = re.sub(r"\d+\.\d\d+(?![\de])|(?<=plan )[\d.]+",
                          lambda number: f"{rounded(float(number[0])):g}", row.note)
            lines.append([f"`{section}`" if row is rows[0] else "", row.name,
                          duration(rounded(row.seconds)) if row.seconds else "", ratios, note])
    used = [column for column in zip(*lines) if any(column[2:])]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in zip(*used))


def draw(measured: dict[str, list[Row]]) -> None:
    figure, panels = plot.subplots(1, len(PLOTTED), figsize=(9, 4), sharey=True, layout="constrained",
                                   gridspec_kw={"width_ratios": [3, 1.2]})
    for panel, (section, label) in zip(panels, PLOTTED.items()):
        rows = [row for row in measured[section] if "mean" not in row.name and "threads" not in row.name]
        for offset, (rival, colour) in zip((-0.2, 0.2), COLOURS.items()):
            places = [index + offset for index in range(len(rows))]
            panel.bar(places, [row.ratios.get(rival, 0) for row in rows], 0.4, color=colour, label=rival.upper())
        panel.axhline(1, color="black", linewidth=1)
        panel.set_xticks(range(len(rows)), [row.name for row in rows], rotation=60, ha="right")
        panel.set(title=SECTIONS[section][0], xlabel=label)
    panels[0].set_ylabel("rival's time ÷ kfft's (above 1, kfft is faster)")
    panels[1].legend()
    figure.savefig(PAGE.with_suffix(".png"), dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="a later file's sections replace an earlier one's")
    measured: dict[str, list[Row]] = {}
    for results in parser.parse_args().results:
        for section, stored in json.loads(results.read_text(encoding="utf-8")).items():
            measured[section] = [Row(**row) for row in stored]
    if "wide" in measured:
        measured["wide"] = costliest_settings(measured["wide"])

    def renewed(found: re.Match[str]) -> str:
        if missing := [name for name in found[1].split() if name not in measured]:
            print(f"The table of {found[1]} stays as it is, since there are no results for {', '.join(missing)}")
            return found[0]
        return f"<!-- {found[1]} -->\n{table({name: measured[name] for name in found[1].split()})}"

    # A table follows a marker that lists its sections, up to the next empty line.
    page = re.sub(r"<!-- ([\w -]+) -->\n(\|.*\n)*", renewed, PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")
    if all(section in measured for section in PLOTTED):
        draw(measured)


if __name__ == "__main__":
    main()
