"""Worksheets and agendas as teachers type them. Each case is a file and its items."""

import json

import pytest

from posr_dspy.core.errors import InputError
from posr_dspy.readers import read_reference

CASES = {
    "options.txt": (
        "Quiz 3\nName: ______  Date: ____\n\n1. Which is prime?\na) 4\nb) 5\n2) Find x if 2x = 6.\n"
        "(a) 2 (b) 3 (c) 4\n"
        "3.Which step is first?\nA. Add 3\nB. Divide by 2\n\nPage 1 of 1\n",
        {
            "1": "Which is prime? a) 4 b) 5",
            "2": "Find x if 2x = 6. (a) 2 (b) 3 (c) 4",
            "3": "Which step is first? A. Add 3 B. Divide by 2",
        },
    ),
    "key.txt": (
        "1. Add 2 and 3.\nAnswer: ______\n2. Halve 8.\n\nANSWER KEY\n1. 5\n2. 4\n",
        {"1": "Add 2 and 3. Answer: ___", "2": "Halve 8."},
    ),
    "inline key.txt": ("1. Add 2.\n2. Halve 8.\nAnswers: 1. 5  2. 4\n", {"1": "Add 2.", "2": "Halve 8."}),
    "key in a title.txt": (
        "Kites (answer key at the end)\n1. Use the answer key to check.\nAnswers:\n2. Fold it.\n\n"
        "Kites - Solutions\n1) yes\n",
        {"1": "Use the answer key to check. Answers:", "2": "Fold it."},
    ),
    "graph key.txt": (
        "1. Add 2.\n2. Read the chart.\nKey: one star is 5 pupils\nHow many?\n",
        {"1": "Add 2.", "2": "Read the chart. Key: one star is 5 pupils How many?"},
    ),
    "wrapped numbers.txt": (
        "7. Two numbers add up to\n20. Find them.\n8. It was built in\n1998. How old is it?\n"
        "10. A jug holds\n1.5 litres, or\n3. Is that so?\n",
        {
            "7": "Two numbers add up to 20. Find them.",
            "8": "It was built in 1998. How old is it?",
            "10": "A jug holds 1.5 litres, or 3. Is that so?",
        },
    ),
    "wrapped next number.txt": (
        "1. Their sum is\n2. Find them.\n2. Halve 8.\n3. Add 1.\n",
        {"1": "Their sum is 2. Find them.", "2": "Halve 8.", "3": "Add 1."},
    ),
    "picked from a book.txt": (
        "3. Add 1.\n17. Add 2.\n42. Add 3.\n",
        {"3": "Add 1.", "17": "Add 2.", "42": "Add 3."},
    ),
    "no stops.txt": (
        "1) area of a kite\n2) area of a square\n4) area of a disc\n",
        {"1": "area of a kite", "2": "area of a square", "4": "area of a disc"},
    ),
    "worded.txt": (
        "Question 1 (2 marks)\nDo this:\n1. Fold.\n2. Cut.\n3. Count.\nquestion 2: Look at\n"
        "Question 1 again.\nQ3. Stop.\n",
        {
            "1": "(2 marks) Do this: 1. Fold. 2. Cut. 3. Count.",
            "2": "Look at Question 1 again.",
            "3": "Stop.",
        },
    ),
    "quartiles.txt": (
        "Q1) Given\nQ3 = 9, find it.\nQ2 Find the mean.\n",
        {"1": "Given Q3 = 9, find it.", "2": "Find the mean."},
    ),
    "mixed.txt": (
        "1. Add.\n2) Halve.\nQuestion 3: Double.\n(4) Square.\n#5 Cube.\n6 - Stop.\n",
        dict(zip("123456", ["Add.", "Halve.", "Double.", "Square.", "Cube.", "Stop."], strict=True)),
    ),
    "exercise title.txt": ("Exercise 4B\n1. Add.\n2. Halve.\n", {"1": "Add.", "2": "Halve."}),
    "numbered title.txt": ("Exercise 4: Kites\n1. Add.\n2. Halve.\n", {"1": "Add.", "2": "Halve."}),
    "tasks as sections.txt": (
        "Task 1: Warm up\n1. Add.\n2. Halve.\nTask 2: Main\n3. Cube.\n",
        {"1": "Add.", "2": "Halve.", "3": "Cube."},
    ),
    "steps.txt": (
        "1. Add.\n2. Do these:\n1. Fold.\n2. Cut.\n3. Halve.\n    1) once\n    2) twice\n4. Stop.\n",
        {"1": "Add.", "2": "Do these: 1. Fold. 2. Cut.", "3": "Halve. 1) once 2) twice", "4": "Stop."},
    ),
    "steps in the first.txt": (
        "1. Fold it.\n   1. once\n   2. twice\n2. Cut.\n",
        {"1": "Fold it. 1. once 2. twice", "2": "Cut."},
    ),
    "instructions.txt": (
        "Instructions:\n1. Use a pen.\n2. No calculators.\n\nQuestions\n1. Add.\n2. Halve.\n3. Cube.\n",
        {"1": "Add.", "2": "Halve.", "3": "Cube."},
    ),
    "sections.txt": (
        "Section A\n1. Add.\n2. Halve.\n\nSection B: Harder\nShow your working.\n1. Cube.\n2. Stop.\n",
        {"A1": "Add.", "A2": "Halve.", "B1": "Cube.", "B2": "Stop."},
    ),
    "sections count on.txt": (
        "Part 1\n1. Add.\n\nPart 2 - Harder\n2. What is 2 cubed?\n",
        {"1": "Add.", "2": "What is 2 cubed?"},
    ),
    "typed twice.txt": (
        "1. Add.\n2. Halve.\n2. Cube.\n3. Stop.\n",
        {"1": "Add.", "2": "Halve.", "2 (2)": "Cube.", "3": "Stop."},
    ),
    "parts.txt": (
        "1. Simplify:\na) 4/8\nb) 6/9\nc) 2/4\n"
        "2. A die is rolled. (a) Find P(6). (b) Use part (a) to find P(not 6).\n"
        "3(a) Draw a kite.\n3(b) Shade it.\n4. (a) Add 1.\n   (b) Add 2.\n"
        "5. Let f(a) = 2 and f(b) = 3. Find a.\n",
        {
            **{"1a": "Simplify: 4/8", "1b": "Simplify: 6/9", "1c": "Simplify: 2/4"},
            **{"2a": "A die is rolled. Find P(6).", "2b": "A die is rolled. Use part (a) to find P(not 6)."},
            **{"3a": "Draw a kite.", "3b": "Shade it.", "4a": "Add 1.", "4b": "Add 2."},
            "5": "Let f(a) = 2 and f(b) = 3. Find a.",
        },
    ),
    "part a and part b.txt": (
        "1. A pen costs $2.\nPart A: Find the cost of 3.\nPart B: How many for $10?\n2. Stop.\n",
        {
            "1a": "A pen costs $2. Find the cost of 3.",
            "1b": "A pen costs $2. How many for $10?",
            "2": "Stop.",
        },
    ),
    "side by side.txt": (
        "1) 3 + 4 =      3) 5 + 6 =\n2) 9 - 1 =\t4) 2 - 2 =\n",
        {"1": "3 + 4 =", "2": "9 - 1 =", "3": "5 + 6 =", "4": "2 - 2 ="},
    ),
    "dotted.txt": (
        "Chapter 2\n2.1 Add 3.\n2.2 A jug holds\n2.5 litres.\n3.1 Halve.\n",
        {"2.1": "Add 3.", "2.2": "A jug holds 2.5 litres.", "3.1": "Halve."},
    ),
    "bare.txt": (
        "1 Add 3.\n2 Read the table.\n1\t5\n2\t10\n3\tHalve.\n",
        {"1": "Add 3.", "2": "Read the table. 1 5 2 10", "3": "Halve."},
    ),
    "number above.txt": ("1.\nAdd 3.\n\n2.\nHalve.\n", {"1": "Add 3.", "2": "Halve."}),
    "far apart.txt": ("Exercise 2 Solve it\nExercise 10: Halve.\n", {"2": "Solve it", "10": "Halve."}),
    "advice.txt": ("- use a pen\n- no phones\n\n  1. Add.\n  2. Halve.\n", {"1": "Add.", "2": "Halve."}),
    "stages.txt": (
        "1. Add.\n\nChallenge\n2.\nRound 47 to tens.\nAnswers\n1 B 2 C\n",
        {"1": "Add.", "2": "Round 47 to tens."},
    ),
    "scene.txt": ("1. Roll it.\na. P(6)\nb. P(1)\n", {"1a": "Roll it. P(6)", "1b": "Roll it. P(1)"}),
    "a chinese name.txt": ("1. Ask 枷暗稗胯 for x² ÷ ½.\n", {"1": "Ask 枷暗稗胯 for x² ÷ ½."}),
    "one.txt": ("Exit ticket\n1. Add 3.", {"1": "Add 3."}),
    "unnumbered.txt": (
        "Kites\n\nFind the area\nof the kite.\n\nHow long is its tail?\n",
        {"1": "Find the area of the kite.", "2": "How long is its tail?"},
    ),
    "lazy.md": (
        "# Kites\n\n1. Add **3**.\n1. Work out 2*3*4.\n1. Halve `x`.\n",
        {"1": "Add 3.", "2": "Work out 2*3*4.", "3": "Halve x."},
    ),
    "headings.md": (
        "# Kites\n\n## Problem 1\nDo this.\n1. Fold.\n2. Cut.\n### Hint\nGently.\n## Problem 2: Tails\n"
        "How long?\n## Answers\n1. 4\n",
        {"1": "Do this. 1. Fold. 2. Cut. Hint Gently.", "2": "Tails How long?"},
    ),
    "bold.md": ("**1.** Add.\n\n**2. Halve** it.\n", {"1": "Add.", "2": "Halve it."}),
    "table.md": (
        "| No. | Question |\n|---|---|\n| 1 | Add 3. |\n| 2 | 4 + 4 |\n",
        {"1": "Add 3.", "2": "4 + 4"},
    ),
    "bullets.md": (
        "# Staff meeting\n- **Date:** 2 March\n\n**Attendees:**\n* Head\n\n## Agenda\n* Welcome\n"
        "* [x] Budget\n    1. paper\n    2. pens\n"
        "* See [the plan](plan.md)\n\nNext meeting in May.\n\n## Action items\n- Book a room\n",
        {"1": "Welcome", "2": "Budget 1. paper 2. pens", "3": "See the plan"},
    ),
    "numbered agenda.txt": (
        "Agenda\n1. Welcome\n2. Budget\n   a. List the costs\n   b. Compare quotes\n   2.1 Paper\n3. Close\n",
        {"1": "Welcome", "2": "Budget a. List the costs b. Compare quotes 2.1 Paper", "3": "Close"},
    ),
    "roman agenda.txt": (
        "Board agenda\nI. Welcome\nII. Reports\n  1. Money\n  2. Staff\nIII. Close\n",
        {"I": "Welcome", "II": "Reports 1. Money 2. Staff", "III": "Close"},
    ),
    "plain agenda.txt": (
        "Team meeting\nAgenda\nWelcome\nBudget\nAny other business\n",
        {"1": "Welcome", "2": "Budget", "3": "Any other business"},
    ),
    "timed agenda.txt": ("Agenda\n9:00 Welcome\n9:15 Budget\n", {"1": "9:00 Welcome", "2": "9:15 Budget"}),
    "topics.md": (
        "# Staff meeting\n## Budget\nPaper is dear.\n## Trips\nThe zoo.\n",
        {"1": "Budget Paper is dear.", "2": "Trips The zoo."},
    ),
    "numbered options.txt": (
        "1. Which is odd?\n(1) 4\n(2) 5\n2. Which is even?\nLook hard.\n(1) 7\n(2) 8\n",
        {"1": "Which is odd? (1) 4 (2) 5", "2": "Which is even? Look hard. (1) 7 (2) 8"},
    ),
    "exam.txt": (
        "1 Which is odd?\n(1) 4\n(2) 5\n[2]\n2 Halve 8.\n(3)\nEND OF PAPER\n",
        {"1": "Which is odd? (1) 4 (2) 5", "2": "Halve 8."},
    ),
    "any order.txt": ("12. Add.\n5. Halve.\n9. Cube.\n", {"12": "Add.", "5": "Halve.", "9": "Cube."}),
    "wrapped at the end.txt": (
        "1. Add.\n2. Two numbers total\n5. Find them.\n",
        {"1": "Add.", "2": "Two numbers total 5. Find them."},
    ),
    "wrapped with another mark.txt": (
        "1) Their sum is\n2. Find them.\n",
        {"1": "Their sum is 2. Find them."},
    ),
    "run on.txt": ("1. Add 2. 2. Halve 8. 3. Cube.\n", {"1": "Add 2.", "2": "Halve 8.", "3": "Cube."}),
    "rare marks.txt": (
        "1/ Add.\n② Halve.\n3.a Fold.\n3.b Cut.\n4A. Glue.\n4B. Dry.\n",
        {"1": "Add.", "2": "Halve.", "3a": "Fold.", "3b": "Cut.", "4a": "Glue.", "4b": "Dry."},
    ),
    "lettered.txt": ("Problem A: Add.\nProblem B\nHalve.\n", {"A": "Add.", "B": "Halve."}),
    "chapter title.txt": ("3. Kites\n1. Add.\n2. Halve.\n", {"1": "Add.", "2": "Halve."}),
    "one problem with steps.txt": (
        "Problem 1: Do it.\n1. Fold.\n2. Cut.\n",
        {"1": "Do it. 1. Fold. 2. Cut."},
    ),
    "short section.txt": (
        "Warm-up\n1. Add.\n\nPractice\n1. Halve.\n2. Cube.\n",
        {"A1": "Add.", "B1": "Halve.", "B2": "Cube."},
    ),
    "roman sections.txt": ("I. Easy\n1. Add.\nII. Hard\n2. Halve.\n", {"1": "Add.", "2": "Halve."}),
    "a key for each section.txt": (
        "1. Add.\nAnswers\n1. 5\nPart B\n2. Halve.\nFor the teacher\n2. 4\n",
        {"1": "Add.", "2": "Halve."},
    ),
    "filled in again.txt": ("1. Add.\n2. Halve.\n\n1. Add. 5\n2. Halve. 4\n", {"1": "Add.", "2": "Halve."}),
    "answer blanks.txt": ("1. Add.\n2. Halve.\n\n1. _____\n2. _____\n", {"1": "Add.", "2": "Halve."}),
    "a circle is no choice.txt": (
        "Mixed topics review\n1. A circle is drawn.\n(a) Find r.\n(b) Find d.\n",
        {"1a": "A circle is drawn. Find r.", "1b": "A circle is drawn. Find d."},
    ),
    "unfinished stems.txt": (
        "1. If y = 3x, find y when\n(a) x = 2\n(b) x = 5\n2. Expand 2(x+1).\na) 2x+1\nb) 2x+2\n"
        "3. Round to tens.\na) 14\nb) 27\nc) 31\n4. A kite.\n(i) Draw it.\n(ii) Name it.\n",
        {
            **{"1a": "If y = 3x, find y when x = 2", "1b": "If y = 3x, find y when x = 5"},
            "2": "Expand 2(x+1). a) 2x+1 b) 2x+2",
            **{"3a": "Round to tens. 14", "3b": "Round to tens. 27", "3c": "Round to tens. 31"},
            **{"4i": "A kite. Draw it.", "4ii": "A kite. Name it."},
        },
    ),
    "board.txt": ("1.0 Welcome\n2.0 Budget\n2.1 Paper\n", {"1": "Welcome", "2": "Budget 2.1 Paper"}),
    "timetable.md": (
        "# Monday\n| Time | Topic |\n|--|--|\n| 9:00 | Welcome |\n| 9:10 | Budget |\n",
        {"1": "9:00 Welcome", "2": "9:10 Budget"},
    ),
    "notes.md": (
        "## Who\n- Elm\n## Agenda\n* Welcome\n- tea\n* Budget\n## Parked\n- chairs\n",
        {"1": "Welcome tea", "2": "Budget"},
    ),
    "topics with points.md": (
        "# Staff meeting\n## Welcome\n## Budget\n- paper\n- pens\n## Close\n",
        {"1": "Welcome", "2": "Budget - paper - pens", "3": "Close"},
    ),
    "dashed.txt": (
        "1-1. Work out\n7-3 and stop.\n1-2 Do it.\n  1. Fold.\n  2. Cut.\n2-1. Cube.\n",
        {"1-1": "Work out 7-3 and stop.", "1-2": "Do it. 1. Fold. 2. Cut.", "2-1": "Cube."},
    ),
    "dashed and worded.txt": ("Problem 3-1: Add.\nProblem 3-2: Halve.\n", {"3-1": "Add.", "3-2": "Halve."}),
    "a range of questions.txt": (
        "Question 1-2 refer to the kite.\nQuestion 1 Add.\nQuestion 2 Halve.\n",
        {"1": "Add.", "2": "Halve."},
    ),
    "dashed.csv": ("1-1,Add.\n1-2,Halve.\n", {"1-1": "Add.", "1-2": "Halve."}),
    "subtractions.txt": ("5-1 = 4\n5-2 = 3\n", {"1": "5-1 = 4", "2": "5-2 = 3"}),
    "bare and wrapped.txt": (
        "1 Their sum is\n18. Find them.\n2 Halve.\n",
        {"1": "Their sum is 18. Find them.", "2": "Halve."},
    ),
    "ornaments.txt": (
        "____ 1. Add.\n*2. Halve.\n3*. Cube.\n★ 4. Fold.\n5 . Cut.\n６．Glue.\n7-Dry it.\n8: 2x = 4\n",
        dict(
            zip(
                "12345678",
                ["Add.", "Halve.", "Cube.", "Fold.", "Cut.", "Glue.", "Dry it.", "2x = 4"],
                strict=True,
            )
        ),
    ),
    "dressed words.md": (
        "📝 Problem 1\nAdd.\n[Problem 2] Halve.\nBonus Problem 3: Cube.\n",
        {"1": "Add.", "2": "Halve.", "3": "Cube."},
    ),
    "between items.txt": (
        "1. Add.\n(Total for Question 1 is 2 marks)\nSet B (continued)\n"
        "For questions 2-3, use a pen.\n2. Halve.\n",
        {"1": "Add.", "2": "Halve."},
    ),
    "indented section.txt": (
        "1. Add.\n2. Halve.\nPart B\n    1. Cube.\n    2. Cut.\n",
        {"A1": "Add.", "A2": "Halve.", "B1": "Cube.", "B2": "Cut."},
    ),
    "indented romans.txt": ("Agenda\n    I. Welcome\n    II. Close\n", {"I": "Welcome", "II": "Close"}),
    "parts in columns.txt": (
        "1. Solve:\n(a) 3x = 9    (c) 5x = 5\n(b) 4x = 8\n",
        {"1a": "Solve: 3x = 9", "1b": "Solve: 4x = 8", "1c": "Solve: 5x = 5"},
    ),
    "unmarked parts.txt": (
        "1 A kite.\na Draw it.\nb Name it.\n2 Fill it in.\na\t1\t2\nb\t2\t4\n",
        {"1a": "A kite. Draw it.", "1b": "A kite. Name it.", "2": "Fill it in. a 1 2 b 2 4"},
    ),
    "decimal parts.txt": (
        "Question 1\nA kite.\n1.1 Draw it.\n1.2 Name it.\nQuestion 2\nOrder these.\n2.1\n2.2\n",
        {"1.1": "A kite. Draw it.", "1.2": "A kite. Name it.", "2": "Order these. 2.1 2.2"},
    ),
    "each of the following.txt": (
        "1. If x = 2, find each of the following.\na) 3x\nb) 4x\n",
        {"1a": "If x = 2, find each of the following. 3x", "1b": "If x = 2, find each of the following. 4x"},
    ),
    "html.md": ("__1.__ Add 2 &amp; 3.<br>Find x<sup>2</sup>.\n", {"1": "Add 2 & 3. Find x^2."}),
    "key below.csv": (
        "No,Question\n1,Add.\n2,Halve.\n,Total\nAnswer key,\n1,5\n2,4\n",
        {"1": "Add.", "2": "Halve."},
    ),
    "quiz template.csv": ("Question - max 120 characters,Answer 1\nAdd.,5\n", {"1": "Add."}),
    "question title.csv": ("ID,Topic,Question Title\n1,Sums,Add.\n", {"1": "Add. Sums"}),
    "titled mapping.json": (json.dumps({"title": "Kites", "problems": {"4": "Add."}}), {"4": "Add."}),
    "typed down a column.csv": ("Kites\n4. Add.\n5. Halve.\n", {"4": "Add.", "5": "Halve."}),
    "numbers in the text.csv": ("Question\n4. Add.\n5. Halve.\n", {"4": "Add.", "5": "Halve."}),
    "own headers.csv": (
        "Sl. No,Topic,Problem statement\n4,Sums,Add.\n5,Sums,Halve.\n",
        {"4": "Add. Sums", "5": "Halve. Sums"},
    ),
    "sections and parts.csv": (
        "No,Question\n1,Add.\n2,A kite.\n2a,Fold.\n(b),Cut.\n,Section B\n1,Halve.\n",
        {"A1": "Add.", "A2a": "A kite. Fold.", "A2b": "A kite. Cut.", "B1": "Halve."},
    ),
    "nested.json": (
        json.dumps(
            {
                "sections": [
                    {"questions": [{"id": 3, "text": "A kite.", "parts": ["Fold.", {"text": "Cut."}]}]}
                ]
            }
        ),
        {"3a": "A kite. Fold.", "3b": "A kite. Cut."},
    ),
    "slides.md": (
        "# Kites\n\n---\n\n## Tails\n1. long\n2. short\n",
        {"1": "Kites", "2": "Tails 1. long 2. short"},
    ),
    "ids.csv": (
        "Kites,\n\nQuestion,Text,Marks\nQ1,Add.,1\n2.0,Halve.,1\n,Then stop.,\nTotal,,2\n",
        {"1": "Add.", "2": "Halve. Then stop."},
    ),
    "choices.csv": ("#;Question;A;B;Answer\n1;Which is prime?;4;5;B\n", {"1": "Which is prime? 4 5"}),
    "no header.csv": ("4,Add.\n5,Halve.\n", {"4": "Add.", "5": "Halve."}),
    "no ids.csv": (
        "Time,Topic,Speaker\n9:00,Welcome,Head\n9:10,Budget,Bursar\n",
        {"1": "Welcome", "2": "Budget"},
    ),
    "one column.csv": ("Question\nAdd 1, 2 and 3.\nHalve.\n", {"1": "Add 1, 2 and 3.", "2": "Halve."}),
    "item and description.csv": ("Item,Description\n3,Welcome\n4,Budget\n", {"3": "Welcome", "4": "Budget"}),
    "records.json": (
        json.dumps({"title": "Kites", "questions": [{"id": 3, "question": "Add.", "options": ["4", "5"]}]}),
        {"3": "Add. 4 5"},
    ),
    "mapping.json": (json.dumps({"Q1": "Add.", "Q2": "Halve."}), {"1": "Add.", "2": "Halve."}),
    "texts.json": (json.dumps(["Add.", "Halve."]), {"1": "Add.", "2": "Halve."}),
    "titled texts.json": (
        json.dumps({"title": "Kites", "problems": ["Add.", "Halve."]}),
        {"1": "Add.", "2": "Halve."},
    ),
}


def items_of(path, **options):
    return [(item.id, item.text) for item in read_reference(path, **options).items]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_reads_as_typed(save, name, windows):
    text, expected = CASES[name]
    content = text.replace("\n", " \r\n").encode("utf-16") if windows else text
    assert items_of(save(name, content)) == list(expected.items())


def test_slides_without_rules_start_at_their_headings(save):
    path = save("talk.md", "## Kites\n- why\n## Tails\n1. long\n2. short\n")
    assert items_of(path, slides=True) == [("1", "Kites - why"), ("2", "Tails 1. long 2. short")]


def test_a_folder_of_problems_is_in_number_order(save):
    save("set/problem10.txt", "Halve\nit.")
    save("set/problem9.txt", "")
    save("set/all.csv", "number,q_string\n1,Other")
    assert items_of(save("set/Problem 11.txt", "1. Add.").parent) == [
        ("9", ""),
        ("10", "Halve it."),
        ("11", "1. Add."),
    ]


def test_is_parsed_once_until_it_changes(save):
    path = save("sheet.txt", "1. Add.")
    assert read_reference(path) is read_reference(str(path))
    assert len(read_reference(save("sheet.txt", "1. Add.\n2. Halve."))) == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", "", "empty"),
        ("title.txt", "Kites\nName: ______\n", "no items"),
        ("prose.txt", "Dear all,\nThe trip is on Monday.\nBring a coat.\n", "no items"),
        ("talk.txt", "Tutor: What is x?\nStudent: 4\nTutor: Why?\n", "a transcript"),
        ("talk.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n1. Add.\n", "a transcript"),
        ("talk.csv", "speaker,text\nT,What is x?\n", "not a table of items"),
        ("turns.csv", "turn,speaker,sentence\n1,T,What is x?\n", "not a table of items"),
        ("twice.csv", "id,text\n1,Add.\n1,Halve.\n", "row 3.*repeated"),
        ("minus.csv", "id,text\n-1,Add.\n", "row 2.*kept for"),
        ("header.csv", "id,text\n", "no rows"),
        ("fake.pdf", "1. Add.", "as a PDF"),
        ("fake.pptx", "1. Add.", "PowerPoint"),
        ("long.txt", "".join(f"{n}. Add.\n" for n in range(1, 2002)), "limit of 2,000 items"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_file_and_the_cause(save, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_reference(save(name, content))
