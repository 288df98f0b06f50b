"""A labelled lesson in the form that training needs."""

import numpy as np

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.core.segmentation import Kind
from posr_dspy.methods.local.arrays import Floats, between, running_total
from posr_dspy.methods.local.decoder import INFORMAL_LABEL, OFF_LIST_LABEL
from posr_dspy.methods.local.evidence import Reading
from posr_dspy.methods.local.lattice import Lattice

_NEAR = 3


class Labelled:
    def __init__(self, lesson: Lesson, domain: Domain) -> None:
        self.lesson, self.domain = lesson, domain
        self.reading = Reading(lesson.transcript, lesson.reference)
        places = {item_id: place for place, item_id in enumerate(lesson.reference.ids)}
        self.items = np.array([places.get(link.cell, -1) for link in lesson.gold.line_links])
        self.informal = np.array([link.kind is Kind.INFORMAL for link in lesson.gold.line_links])
        self.off_list = (self.items < 0) & ~self.informal
        self.starts = np.zeros(len(self.items), bool)
        self.starts[lesson.gold.starts[1:]] = True
        # Lectures are labelled from video, where no label means only that the slide was out of view.
        self.unknown = self.informal & (domain == "lecture")
        if self.unknown.any():
            latest = np.maximum.accumulate(np.where(self.unknown, 0, np.arange(len(self.items))))
            self.starts &= ~self.unknown & (self.items != np.roll(self.items[latest], 1))

    def boundary_targets(self) -> Floats:
        """Any start, and those of informal talk, of off-list problems, and of problems after informal talk."""
        starts = self.starts
        return np.column_stack(
            [starts, starts & self.informal, starts & self.off_list, starts & np.roll(self.informal, 1)]
        ).astype("f4")

    def costs(self, lattice: Lattice) -> Floats:
        """Spans by labels: how far each is from being a gold segment. Gold itself may not be in the lattice."""
        starts, ends = lattice.starts, lattice.ends
        labels = np.where(self.informal, INFORMAL_LABEL, np.where(self.off_list, OFF_LIST_LABEL, self.items))
        wrong = np.ones((len(labels), len(self.reading.reference) + 2))
        wrong[np.arange(len(labels)), labels] = 0
        wrong[self.unknown, :OFF_LIST_LABEL] = 0
        gold = np.append(0, np.flatnonzero(self.starts))
        distance = np.abs(lattice.cuts[:, None] - gold).min(axis=1)[lattice.firsts]
        swallowed = np.maximum(between(running_total(self.starts), starts + _NEAR, ends - _NEAR + 1), 0)
        misplaced = 2 + 1.5 * np.minimum(distance, _NEAR) + 8 * swallowed
        return (between(running_total(wrong), starts, ends) + misplaced[:, None]).astype("f4")
