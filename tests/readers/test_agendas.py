"""Agendas whose topics have no numbers. Each case is a file and its topics."""

import pytest

from posr_dspy.readers import read_reference

CASES = {
    "indented points.txt": (
        "Staff agenda\nDate: 2 March\n\nWelcome\nBudget\n  - paper\n  - pens\nTrips\n  - zoo\nClose\n",
        ["Welcome", "Budget - paper - pens", "Trips - zoo", "Close"],
    ),
    "untitled.txt": (
        "Year 8 team\nAttendees:\n  * Elm\n\nBudget\n  * paper\n\nTrips\n  * zoo\n\nAction items\n  * book\n",
        ["Budget * paper", "Trips * zoo"],
    ),
    "plain points.txt": (
        "Agenda\nWelcome\nBudget\n\tpaper\n\tpens\nClose\n",
        ["Welcome", "Budget paper pens", "Close"],
    ),
    "numbered points.txt": (
        "Agenda\nWelcome\nBudget\n   1. paper\n   2. pens\nClose\n",
        ["Welcome", "Budget 1. paper 2. pens", "Close"],
    ),
    "numbers that count on.txt": (
        "Agenda\nOpening\n   1. Welcome\n\n## Closing\n   2. Close\n",
        ["Welcome", "Close"],
    ),
    "times.txt": (
        "Agenda\n9am Welcome\n9:10 Budget\n- paper\n9:30 Close\n",
        ["9am Welcome", "9:10 Budget - paper", "9:30 Close"],
    ),
    "times above.txt": (
        "Team meeting\n15:30 start\n16:30 finish\n- Welcome\n- Close\n",
        ["Welcome", "Close"],
    ),
    "bold.md": (
        "# Team meeting\n\n**Budget** (10 min)\n- paper\n\n**Trips** (5 min)\n- zoo\n",
        ["Budget (10 min) - paper", "Trips (5 min) - zoo"],
    ),
    "headings.md": (
        "# Team meeting\n## Budget\n- paper\n## Trips\n- zoo\n## Reports\n- dates\n",
        ["Budget - paper", "Trips - zoo", "Reports - dates"],
    ),
    "groups.md": (
        "# Agenda\n## Old business\n- Budget\n## New business\n- Trips\n## Closing\n- Thanks\n",
        ["Budget", "Trips", "Thanks"],
    ),
    "when and where.txt": (
        "Agenda\nTuesday 2 March\nHall, 3:30 pm\n\nWelcome\nClose\n",
        ["Welcome", "Close"],
    ),
    "numbered attendees.txt": (
        "Present:\n1. Elm\n2. Ash\n\nAgenda\n- Welcome\n- Close\n",
        ["Welcome", "Close"],
    ),
    "numbered actions.md": (
        "**Agenda**\n- Welcome\n- Close\n\n**Actions from last time**\n1. Book\n2. Buy\n",
        ["Welcome", "Close"],
    ),
    "front matter.md": (
        "---\ntags:\n  - maths\n---\n# Agenda\n- Welcome\n- Close\n# Later\n- chairs\n",
        ["Welcome", "Close"],
    ),
    "arrows.txt": ("➢ Welcome\n    ▪ tea\n➢ Close\n", ["Welcome tea", "Close"]),
    "tight dashes.txt": ("Agenda\n-Welcome\n  -tea\n-Close\n", ["Welcome tea", "Close"]),
    "open table.md": (
        "# Agenda\nTopic | Lead\n--- | ---\nWelcome | Elm\nClose | Ash\n",
        ["Welcome Elm", "Close Ash"],
    ),
    "points in a table.txt": (
        "Agenda\nTopic\tLead\nWelcome\tElm\nBudget\tAsh\n• paper\nClose\tElm\n",
        ["Welcome Elm", "Budget Ash • paper", "Close Elm"],
    ),
    "timetable.csv": ("Time,Activity,Lead\n9:00,Welcome,Elm\n9:10,Close,Ash\n", ["Welcome", "Close"]),
    "sums are no points.txt": (
        "Add:\n  - 3 + 4\n  - 5 + 6\n\nTake:\n\n  - 9 - 1\n",
        ["3 + 4", "5 + 6", "9 - 1"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_topics_are_counted_and_keep_their_points(save, name):
    text, topics = CASES[name]
    items = read_reference(save(name, text)).items
    assert [(item.id, item.text) for item in items] == [(str(n), t) for n, t in enumerate(topics, 1)]
