"""A segmentation as a timeline in a notebook."""

from collections.abc import Iterable
from html import escape

PALETTE = (
    "#8fbcec",
    "#f6bd78",
    "#8fd3b0",
    "#eea3b4",
    "#bfaeea",
    "#e6d874",
    "#7fd0dc",
    "#dfae94",
    "#b6d680",
    "#e0a8dc",
)
"""Items take these in turn, here and in the report. All are light, so that a label can be read on them."""

_UNLISTED = "#e4e6e9"


def timeline_html(bands: Iterable[tuple[str, bool, int, int]]) -> str:
    """Draw (label, whether it is an item, start, end) bands, each as wide as it has lines."""
    colours: dict[str, str] = {}
    cells = []
    for label, is_item, start, end in bands:
        colour = colours.setdefault(label, PALETTE[len(colours) % len(PALETTE)]) if is_item else _UNLISTED
        cells.append(
            f'<div title="{escape(label)}: lines {start + 1} to {end}" style="flex:{end - start} 1 0;'
            f'overflow:hidden;background:{colour};box-shadow:inset -1px 0 #fff">{escape(label)}</div>'
        )
    style = (
        "display:flex;width:100%;font:12px/32px sans-serif;color:#1c2430;text-align:center;white-space:nowrap"
    )
    # The classes keep Jupyter from typesetting an id that holds dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(cells)}</div>'
