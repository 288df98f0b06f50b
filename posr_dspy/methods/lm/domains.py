"""What the default wordings say differently for lessons, meetings and lectures."""

from posr_dspy.core.reference import Domain

WORDING: dict[Domain, dict[str, str]] = {
    "lesson": {
        "event": "tutoring lesson",
        "item": "problem",
        "labels": (
            "- an item's id: that worksheet problem is discussed. Go by content, since spoken numbers may "
            "differ from the ids and the worksheet's text may be garbled.\n"
            "- off-list: a problem that is not on the worksheet, such as a warm-up.\n"
            "- informal: all else, such as greetings, games, general advice and working alone."
        ),
        "boundaries": (
            "A problem starts where the tutor turns to it, and includes its closing 'any questions?'. "
            "Each problem is a segment of its own, even when off-list. Unbroken informal talk is one segment."
        ),
    },
    "meeting": {
        "event": "meeting",
        "item": "topic",
        "labels": (
            "- an item's id: that agenda item is discussed. Go by content, since items are rarely named "
            "and may come out of order or more than once.\n"
            "- off-list: a sustained topic that is not on the agenda.\n"
            "- informal: all else, such as greetings, equipment trouble and closing remarks."
        ),
        "boundaries": (
            "A topic starts where someone turns to it, and includes its questions, decisions and asides."
        ),
    },
    "lecture": {
        "event": "lecture",
        "item": "slide",
        "labels": (
            "- an item's id: that slide is being presented. Slides mostly come in order, but some are "
            "skipped or revisited.\n"
            "- off-list: sustained teaching that fits no slide, such as board work or a demonstration.\n"
            "- informal: all else, such as announcements and breaks."
        ),
        "boundaries": (
            "A slide starts where the lecturer turns to its content, and includes its examples and questions."
        ),
    },
}
