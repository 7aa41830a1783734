"""Draws the headline figures of one run of the benchmark."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

COLORS = {"Millrace": "#0b62a4", "pyarrow loader": "#8d99a6", "Flink's source, unshuffled": "#d5a253"}


def draw(rates: dict[str, list[int]], out: Path) -> None:
    """Each workload has rows a second in the order of COLORS, and may lack the last."""
    figure = Figure(figsize=(7.5, 0.7 * len(rates) + 1), layout="constrained", facecolor="white")
    axes = figure.add_subplot()
    for place, (reader, color) in enumerate(COLORS.items()):
        known = {row: found for row, found in enumerate(rates.values()) if place < len(found)}
        lengths = [found[place] / found[1] for found in known.values()]
        bars = axes.barh([row + 0.27 * (place - 1) for row in known], lengths, 0.25, color=color, label=reader)
        axes.bar_label(bars, [f"{found[place]:,}" for found in known.values()], padding=3, fontsize=8)
    axes.set_yticks(range(len(rates)), list(rates))
    axes.invert_yaxis()
    axes.margins(x=0.14)
    axes.set_xlabel("Multiple of the pyarrow loader. The labels are rows a second.")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "millrace"}):
        figure.savefig(out, metadata={"Date": None, "Creator": None})
