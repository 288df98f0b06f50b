"""A labelled lesson in the form that training needs."""

import numpy as np

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.core.segmentation import Kind
from posr_dspy.methods.local.arrays import Floats, between, running_total
from posr_dspy.methods.local.chain import INFORMAL_LABEL, OFF_LIST_LABEL
from posr_dspy.methods.local.evidence import Reading
from posr_dspy.methods.local.lattice import Lattice
from posr_dspy.methods.local.search import Search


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
        """Any start, then those of informal talk, of off-list problems, and after informal talk."""
        kinds = [True, self.informal, self.off_list, np.roll(self.informal, 1)]
        return np.column_stack([self.starts & kind for kind in kinds]).astype("f4")

    def costs(self, lattice: Lattice, search: Search) -> Floats:
        """Spans by labels: how far each is from a gold segment, which itself may not be in the lattice."""
        starts, ends, near = lattice.starts, lattice.ends, search.near
        labels = np.where(self.informal, INFORMAL_LABEL, np.where(self.off_list, OFF_LIST_LABEL, self.items))
        wrong = np.ones((len(labels), len(self.reading.reference) + 2))
        wrong[np.arange(len(labels)), labels] = 0
        wrong[self.unknown, :OFF_LIST_LABEL] = 0
        known = running_total(~self.unknown)
        distance = np.abs(known[lattice.cuts, None] - np.append(0, known[:-1][self.starts])).min(axis=1)
        swallowed = np.maximum(between(running_total(self.starts), starts + near, ends - near + 1), 0)
        misplaced = 1.4 + 3 * np.minimum(distance / near, 1)[lattice.firsts] + 5.6 * swallowed
        mislabelled = 0.7 * between(running_total(wrong), starts, ends) / search.grain
        return (mislabelled + misplaced[:, None]).astype("f4")
