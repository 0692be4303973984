"""A bar for each line that has Redis as its peer."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from .table import Line, number

PEERS = ("Redis", "webdis", "`redis-cli")
AHEAD, BEHIND = "#2f7d5b", "#c2513f"


def draw(lines: Sequence[Line], file: Path) -> None:
    rows = [(line, line.ratio) for line in lines if line.ratio and line.peer and line.peer.name.startswith(PEERS)]
    figure = Figure(figsize=(10, 1 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for place, (line, ratio) in enumerate(rows):
        axes.barh(place, ratio - 1, left=1, height=0.65, color=AHEAD if ratio >= 1 else BEHIND)
        if line.at_least:
            axes.plot(line.at_least, place, "|", color="black", markersize=13)
        end = (max(ratio, line.at_least or 1), place)
        axes.annotate(f"{number(ratio)}×", end, (5, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(rows)), [line.name.replace("`", "") for line, _ in rows])
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}×"))
    axes.set(xlabel="times better than Redis; a black mark is a target", xmargin=0.12, ymargin=0.02)
    axes.use_sticky_edges = False
    axes.invert_yaxis()
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    # Text stays text, and the same results give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "daybit"}):
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
