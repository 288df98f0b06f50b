"""What things are called in a lesson, a meeting and a lecture."""

from typing import NamedTuple

from posr_dspy.core.reference import Domain
from posr_dspy.core.segmentation import Kind, Link


class Wording(NamedTuple):
    lesson: str
    worksheet: str
    item: str
    tutor: str
    student: str
    off_list: str
    informal: str
    silence: str = "Long silence"

    def title(self, link: Link) -> str:
        if link.kind is Kind.ITEM:
            return f"{self.item.capitalize()} {link.item_id}"
        return self.off_list if link.kind is Kind.OFF_LIST else self.informal


WORDING: dict[Domain, Wording] = {
    "lesson": Wording(
        "lesson", "worksheet", "problem", "tutor", "student", "Off the worksheet", "Informal talk"
    ),
    "meeting": Wording(
        "meeting", "agenda", "item", "main speaker", "other speaker", "Off the agenda", "Other talk"
    ),
    "lecture": Wording(
        "lecture", "slide deck", "slide", "lecturer", "student", "Off the slides", "Other talk"
    ),
}
