"""How much is read. Each limit lies well above real use; docs/inputs.md states them."""

from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    remedy: str

    def check(self, amount: float, source: str | Path) -> None:
        if amount > self.most:
            raise InputError.at(source, f"it is over the limit of {self.most:,} {self.unit}", self.remedy)


FILE_MEGABYTES = Limit(200, "MB for a file", "Split it into smaller files")
UNPACKED_MEGABYTES = Limit(500, "MB when unpacked", "Save it without its videos and pictures, or as text")
ROWS = Limit(2_000_000, "rows", "Split it into smaller files")
CELLS = Limit(50_000_000, "cells", "Split it into smaller files")
COLUMNS = Limit(1_000, "columns", "Keep only the columns that you need")
LINES = Limit(100_000, "lines for one lesson", "Split it into lessons, by file or with --lesson-column")
TEXT_LINES = Limit(1_000_000, "lines of text", "Split it into smaller files")
ITEMS = Limit(2_000, "items", "Keep only the part that the lesson used")
PAGES = Limit(1_000, "pages", "Keep only the pages that the lesson used")
PAGE_CHARACTERS = Limit(100_000, "characters on a page", "Save it with ordinary pages")
