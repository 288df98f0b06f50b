"""Invented, labelled lessons that any test can learn from or run on."""

import random

from posr_dspy.core.files import write_csv, write_text
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript

PROBLEMS = [
    "A baker sells muffins for 3 dollars each. How many muffins must she sell to earn 54 dollars?",
    "A train travels 240 kilometers in 4 hours. What is its average speed in kilometers per hour?",
    "The radius of a circular pond is 7 meters. What is the circumference of the pond?",
    "A jacket costs 80 dollars before a 15 percent discount. What is the sale price of the jacket?",
    "A bag holds 5 red marbles and 11 green marbles. What is the probability of drawing a red marble?",
    "A ladder 13 feet long leans against a wall, 12 feet up. How far is the ladder's foot from the wall?",
]
OTHER_PROBLEMS = [
    "A tank drains 19 liters every minute. When is the tank of 380 liters empty?",
    "The median of nine quiz scores is 72. Which score could be removed without changing the median?",
]
WORKSHEET = Reference(name="sheet", items=[Item(id=str(n), text=t) for n, t in enumerate(PROBLEMS, 1)])

GREETING = ["Hi everyone, can you hear me?", "Yes, I can hear you.", "How was your week?", "Pretty good."]
FAREWELL = ["That's all for today.", "Please fill in the feedback form.", "Thank you!", "See you next week."]
WORKING = [
    "So what should we do first?",
    "I think we divide both sides.",
    "Right, and then we simplify that.",
    "Can you say why that works?",
    "We multiply and then subtract.",
    "Good, let's plug that back in to check.",
]


def make_lesson(seed=0, problems=4):
    """A greeting, some worksheet problems in order, sometimes one from elsewhere, and a farewell."""
    rng = random.Random(seed)
    parts = [(INFORMAL, GREETING)]
    for index in sorted(rng.sample(range(len(PROBLEMS)), problems)):
        opening = f"Okay, let's move on to number {index + 1}."
        parts.append((Link.to(str(index + 1)), _discussion(opening, PROBLEMS[index], rng)))
    if rng.random() < 0.5:
        parts.append((OFF_LIST, _discussion("Here is an extra one.", rng.choice(OTHER_PROBLEMS), rng)))
    parts.append((INFORMAL, FAREWELL))

    lines, links, clock = [], [], 0.0
    for link, texts in parts:
        clock += 5
        for turn, text in enumerate(texts):
            role = "student" if turn % 4 == 3 else "tutor"
            end = clock + rng.randint(2, 8)
            lines.append(Line(text=text, speaker=role, role=role, start=clock, end=end))
            links.append(link)
            clock = end + rng.randint(0, 3)
    return Lesson(
        name=f"lesson{seed}",
        transcript=Transcript(lines=lines),
        reference=WORKSHEET,
        labels=Segmentation.from_lines(links),
    )


def _discussion(opening, problem, rng):
    working = rng.choices(WORKING, k=rng.randint(4, 9))
    return [opening, *problem.split(". "), *working, "Any questions about that one?"]


def write_lesson(path, lesson):
    """Write a labelled lesson as a CSV with LessonLink's label columns."""
    numbers = [n for n, segment in enumerate(lesson.gold.segments, 1) for _ in range(len(segment))]
    rows = zip(lesson.transcript.lines, numbers, lesson.gold.line_links, strict=True)
    write_csv(
        path,
        ["problem_set", "speaker", "text", "start", "end", "actual_segment", "actual_question_id"],
        [(lesson.reference.name, a.speaker, a.text, a.start, a.end, n, link.cell) for a, n, link in rows],
    )


def write_dataset(folder, train=6, dev=3):
    """Write a data folder laid out like LessonLink: train/, dev/ and ocr/sheet/."""
    for item in WORKSHEET.items:
        write_text(folder / "ocr" / WORKSHEET.name / f"problem{item.id}.txt", item.text)
    for seed in range(train + dev):
        lesson = make_lesson(seed)
        write_lesson(folder / ("train" if seed < train else "dev") / f"{lesson.name}.csv", lesson)
    return folder
