"""What the talk is linked to: a worksheet, an agenda or a deck of slides."""

import hashlib
from collections import Counter
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

Domain = Literal["lesson", "meeting", "lecture"]


class Item(BaseModel, frozen=True):
    """One problem, agenda point or slide, under the id that its source gives it."""

    id: str = Field(min_length=1)
    text: str


class Reference(BaseModel, frozen=True):
    """The items in their listed order."""

    items: tuple[Item, ...] = Field(min_length=1, repr=False)
    name: str = ""

    @model_validator(mode="after")
    def _ids_are_usable(self) -> Self:
        if repeated := [item_id for item_id, count in Counter(self.ids).items() if count > 1]:
            raise ValueError(f"item ids must differ, but {repeated[0]!r} is repeated")
        if "-1" in self.ids:
            raise ValueError("the id '-1' is kept for problems that are not on the list")
        return self

    def __len__(self) -> int:
        return len(self.items)

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items)

    @property
    def fingerprint(self) -> str:
        """A hash of the ids and texts, whatever the file was called."""
        listing = repr([(item.id, item.text.split()) for item in self.items])
        return hashlib.sha256(listing.encode()).hexdigest()[:16]
