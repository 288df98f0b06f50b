"""A list of items as a format's reader hands it over."""

from dataclasses import dataclass, field


@dataclass(repr=False)
class Listing:
    """`items` are (id, text), and `notes` say what was dropped or mended."""

    format: str
    items: list[tuple[str, str]]
    notes: list[str] = field(default_factory=list)
