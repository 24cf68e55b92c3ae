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
PLOTTED = {"real": "length", "complex-float": "length", "planes": "size"}
COLOURS = {"fftw": "#d9632b", "mkl": "#3b6fb6"}


def table(rows: list[Row]) -> str:
    rivals = list(dict.fromkeys(rival for row in rows for rival in row.ratios))
    lines = [["Work", "kfft", *rivals, "Notes"], ["---", *["--:"] * (1 + len(rivals)), "---"]]
    for row in rows:
        ratios = [f"{row.ratios[rival]:.2f}×" if rival in row.ratios else "" for rival in rivals]
        lines.append([row.name, duration(row.seconds), *ratios, row.note])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def draw(measured: dict[str, list[Row]]) -> None:
    figure, panels = plot.subplots(1, len(PLOTTED), figsize=(12, 4), sharey=True, layout="constrained",
                                   gridspec_kw={"width_ratios": [3, 5, 1.5]})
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

    text = PAGE.read_text(encoding="utf-8")
    for section, rows in measured.items():
        # A section's table follows its marker, up to the next empty line.
        text, found = re.subn(rf"<!-- {section} -->\n(\|.*\n)*", f"<!-- {section} -->\n{table(rows)}", text)
        if not found:
            print(f"{PAGE.name} has no <!-- {section} --> marker, so that table is left out")
    PAGE.write_text(text, encoding="utf-8")
    if all(section in measured for section in PLOTTED):
        draw(measured)


if __name__ == "__main__":
    main()
