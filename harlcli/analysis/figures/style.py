"""The look that all figures share, and how they are saved."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from harlcli.analysis.figures.options import Limits

# Okabe and Ito's palette, without the yellow that is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
SCORE_LABELS = {"steps": "Steps to the goal", "return": "Return"}
DPI = 200
# Fonts that publishers accept, and the same bytes every time.
SAVING: Any = {"pdf.fonttype": 42, "svg.hashsalt": "harl"}
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def new_figure(width: float, height: float) -> Figure:
    """Sizes are in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def legend_height(labels: Collection[str]) -> float:
    return 0.3 * math.ceil(len(labels) / _legend_columns(labels))


def add_legend(figure: Figure, axes: Axes) -> None:
    """Below the figure, for the lines of `axes`."""
    handles, labels = axes.get_legend_handles_labels()
    columns = _legend_columns(labels)
    figure.legend(
        handles, labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=9
    )


def _legend_columns(labels: Collection[str]) -> int:
    longest = max(map(len, labels))
    return min(len(labels), 4 if longest < 16 else 3 if longest < 28 else 2)


def set_limits(axes: Axes, limits: Limits) -> None:
    if limits.x:
        axes.set_xlim(limits.x)
    if limits.y:
        axes.set_ylim(limits.y)


def line_style(index: int) -> dict[str, Any]:
    """Lines differ in their dashes too, so that they survive printing in grey."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(which="both", labelsize=9)


def literal(text: str, width: int = 40) -> str:
    """Users' text, wrapped to a few lines, and never read as mathematics or as a hidden label."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    wrapped = textwrap.fill(printable, width, max_lines=3, placeholder="…")
    return re.sub("^_", " _", wrapped.replace("$", r"\$"))


def encode(figure: Figure, kind: str, dpi: int = DPI) -> bytes:
    """As a png, pdf or svg file."""
    file = io.BytesIO()
    with _drawing():
        figure.savefig(file, format=kind, dpi=dpi, metadata=UNDATED.get(kind))
    return file.getvalue()


def pixels(figure: Figure, dpi: int) -> Image.Image:
    """`savefig` would draw it twice, once only to lay it out."""
    figure.set_dpi(dpi)
    with _drawing():
        canvas: Any = FigureCanvasAgg(figure)
        content, size = canvas.print_to_buffer()
    return Image.frombytes("RGBA", size, content)


@contextmanager
def _drawing() -> Iterator[None]:
    with matplotlib.rc_context(SAVING), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield
