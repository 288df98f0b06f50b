"""Worksheets and slides in Word, PowerPoint, Excel, PDF and pictures."""

from importlib.util import find_spec

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from posr_dspy.core.errors import MissingExtraError
from posr_dspy.readers import read_reference
from tests.readers.documents import add_list, add_listed, column, picture_of, write_pdf

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="the ocr extra is not installed")


def items_of(path, **options):
    return [(item.id, item.text) for item in read_reference(path, **options).items]


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


EQUATION = (
    f"<m:oMath {nsdecls('m')}><m:f><m:num>{math('x+1')}</m:num><m:den>{math('2')}</m:den></m:f>{math('=')}"
    f"<m:sSup><m:e>{math('y')}</m:e><m:sup>{math('2')}</m:sup></m:sSup>{math('+')}"
    f"<m:rad><m:deg/><m:e>{math('9')}</m:e></m:rad></m:oMath>"
)


def test_word_numbers_parts_equations_and_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Kites", 0)
    add_list(document, 70, [("decimal", "%1)"), ("lowerLetter", "(%2)")], start=4)
    add_listed(document, "Solve ", 70)._p.append(parse_xml(EQUATION))
    add_listed(document, "A kite has area 9 m", 70).add_run("2").font.superscript = True
    add_listed(document, "Find its width.", 70, 1)
    add_listed(document, "Draw it.", 70, 1)
    document.add_heading("Harder", 2)
    add_listed(document, "Read the table.", 70).add_run(" It is 7.").font.hidden = True
    for cell, text in zip(document.add_table(2, 2)._cells, ["1", "5", "2", "10"], strict=True):
        cell.text = text
    document.add_heading("Answers", 1)
    document.add_paragraph("x = 3", style="List Number")
    document.save(tmp_path / "sheet.docx")
    assert items_of(tmp_path / "sheet.docx") == [
        ("4", "Solve (x+1)/2=y^2+√9"),
        ("5a", "A kite has area 9 m^2 Find its width."),
        ("5b", "A kite has area 9 m^2 Draw it."),
        ("6", "Read the table. 1 5 2 10"),
    ]


@pytest.mark.parametrize("style", ["List Number", "List Bullet"])
def test_word_lists_by_style(tmp_path, style):
    document = docx.Document()
    for text, name in [("Welcome", style), ("Budget", style), ("paper", "List Bullet 2"), ("Close", style)]:
        document.add_paragraph(text, style=name)
    document.save(tmp_path / "list.docx")
    found = items_of(tmp_path / "list.docx")
    assert [(item_id, text.split()[-1]) for item_id, text in found] == [
        ("1", "Welcome"),
        ("2", "paper"),
        ("3", "Close"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["No.", "Question"], ["1", "Add 3."], ["2", "4 + 4"], ["3", "Halve\nit."], ["4", "Stop."]],
        [["1. Add 3.", "3. Halve\nit."], ["2. 4 + 4", "4. Stop."]],
        [["Q1", "Add 3.", "Q2", "4 + 4"], ["Q3", "Halve\nit.", "Q4", "Stop."]],
    ],
)
def test_word_problems_in_a_table(tmp_path, rows):
    document = docx.Document()
    table = document.add_table(len(rows), len(rows[0]))
    for cell, text in zip(table._cells, (text for row in rows for text in row), strict=True):
        cell.text = text
    document.save(tmp_path / "grid.docx")
    assert items_of(tmp_path / "grid.docx") == [
        ("1", "Add 3."),
        ("2", "4 + 4"),
        ("3", "Halve it."),
        ("4", "Stop."),
    ]


def test_excel_with_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Made for year 8"])
    sheet = book.create_sheet()
    for row in [["Kites"], [], [None, "No.", "Problem"], [None, 1, "Add."], [None, 2.0, 12]]:
        sheet.append(row)
    book.save(tmp_path / "sheet.xlsx")
    assert items_of(tmp_path / "sheet.xlsx") == [("1", "Add."), ("2", "12")]


def write_deck(path, slides):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Kites"
    for title, body in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        if title == "Hidden":
            slide.element.set("show", "0")
        if title == "Solve":
            slide.placeholders[1].text_frame.paragraphs[0]._p.append(parse_xml(EQUATION))
    deck.save(path)
    return path


def test_slides_keep_their_numbers(tmp_path):
    path = write_deck(tmp_path / "deck.pptx", [("Area", "1. Fold\n2. Cut"), ("Hidden", "x"), ("Solve", "")])
    shown = [("2", "Area 1. Fold 2. Cut"), ("4", "Solve (x+1)/2=y^2+√9")]
    assert items_of(path, slides=True) == [("1", "Kites"), *shown]
    assert items_of(path) == shown


def test_a_deck_of_numbered_problems_is_a_worksheet(tmp_path):
    path = write_deck(tmp_path / "deck.pptx", [("Problem 7", "Add."), ("Problem 8", "Halve.")])
    assert items_of(path) == [("7", "Add."), ("8", "Halve.")]


def test_pdf_columns_are_read_downwards_whatever_the_drawing_order(tmp_path):
    left = column(
        60, ["1. A kite is 7 cm long and", "3 cm wide.", "", "2. A square has sides", "of 5 cm. Find its"]
    )
    right = column(320, ["area in full.", "", "3. Two numbers sum to", "20. Find them.", "4. Stop."])
    page = [
        (200, 80, "Area and perimeter: a mixed practice sheet"),
        *sorted(left + right, key=lambda p: p[1]),
        (300, 760, "1"),
    ]
    assert items_of(write_pdf(tmp_path / "sheet.pdf", [page])) == [
        ("1", "A kite is 7 cm long and 3 cm wide."),
        ("2", "A square has sides of 5 cm. Find its area in full."),
        ("3", "Two numbers sum to 20. Find them."),
        ("4", "Stop."),
    ]


def test_pdf_grid_numbered_across_with_hanging_numbers(tmp_path):
    page = []
    for n in range(6):
        left, top = 50 + 180 * (n % 3), 120 + 90 * (n // 3)
        page += [(left, top, f"{n + 1})"), *column(left + 30, [f"Add {n} and", "then stop."], top)]
    assert items_of(write_pdf(tmp_path / "grid.pdf", [page])) == [
        (str(n + 1), f"Add {n} and then stop.") for n in range(6)
    ]


def test_pdf_items_cross_pages_past_running_heads(tmp_path):
    bodies = [
        [
            *column(60, ["1. Which is prime?", "A) 4", "", "2. A train leaves at noon and"]),
            (320, 125, "B) 5"),
        ],
        column(60, ["arrives at two.", "3. Stop."]),
        column(60, ["Answer key", "1. B", "2. 2 h"]),
    ]
    pages = [
        [(60, 40, "Year 8, unit 4"), *body, (60, 765, f"Hill School - {n}")]
        for n, body in enumerate(bodies, 1)
    ]
    assert items_of(write_pdf(tmp_path / "sheet.pdf", pages)) == [
        ("1", "Which is prime? A) 4 B) 5"),
        ("2", "A train leaves at noon and arrives at two."),
        ("3", "Stop."),
    ]


def test_pdf_slides_are_an_item_a_page(tmp_path):
    pages = [column(60, ["Kites"]), [], column(60, ["Area", "1. Fold", "2. Cut"], step=40)]
    expected = [("1", "Kites"), ("2", ""), ("3", "Area 1. Fold 2. Cut")]
    assert items_of(write_pdf(tmp_path / "wide.pdf", pages, (720, 405), font_size=24)) == expected
    assert items_of(write_pdf(tmp_path / "tall.pdf", pages), slides=True) == expected


@needs_ocr
def test_a_scan_is_read_by_ocr(tmp_path):
    picture_of(["Kites", "1. Find the area of the kite.", "2. How long is the tail?"]).save(
        tmp_path / "scan.pdf"
    )
    assert items_of(tmp_path / "scan.pdf") == [
        ("1", "Find the area of the kite."),
        ("2", "How long is the tail?"),
    ]


@needs_ocr
def test_a_folder_of_pictures_is_an_item_each(tmp_path):
    picture_of(["Find the area."]).save(tmp_path / "problem9.png")
    picture_of(["Draw the kite."]).save(tmp_path / "problem10.jpg")
    assert items_of(tmp_path) == [("9", "Find the area."), ("10", "Draw the kite.")]


def test_a_scan_without_the_extra_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr("posr_dspy.core.extras.find_spec", lambda name: None)
    picture_of(["1. Add."]).save(tmp_path / "scan.pdf")
    with pytest.raises(MissingExtraError, match=r"\[ocr\]"):
        read_reference(tmp_path / "scan.pdf")


def test_problems_that_count_on_through_a_deck_keep_their_numbers(tmp_path):
    deck = pptx.Presentation()
    for text in ["4. Add.\n5. Halve.", "6. Cube."]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = "Practice", text
    deck.save(tmp_path / "deck.pptx")
    assert items_of(tmp_path / "deck.pptx") == [("4", "Add."), ("5", "Halve."), ("6", "Cube.")]


def test_word_signs_in_the_symbol_font(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("1. Work out 30")
    paragraph.add_run()._r.append(parse_xml(f'<w:sym {nsdecls("w")} w:font="Symbol" w:char="F0B4"/>'))
    paragraph.add_run("4.")
    document.save(tmp_path / "sheet.docx")
    assert items_of(tmp_path / "sheet.docx") == [("1", "Work out 30×4.")]


def test_a_slide_keeps_its_levels_and_letters(tmp_path):
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    for text, level in [("A kite.", 0), ("Draw it.", 1), ("Name it.", 1), ("Stop.", 0)]:
        paragraph = frame.add_paragraph()
        paragraph.text, paragraph.level = text, level
        style = "alphaLcParenR" if level else "arabicPeriod"
        paragraph._p.get_or_add_pPr().append(parse_xml(f'<a:buAutoNum {nsdecls("a")} type="{style}"/>'))
    deck.save(tmp_path / "deck.pptx")
    assert items_of(tmp_path / "deck.pptx") == [
        ("1a", "A kite. Draw it."),
        ("1b", "A kite. Name it."),
        ("2", "Stop."),
    ]


PAGES = {
    "nested numbers": (
        [(60, 110, "1. Budget"), *column(96, ["1. paper", "2. pens"], 125), (60, 155, "2. Close")],
        ["Budget 1. paper 2. pens", "Close"],
    ),
    "bullets that are drawn": (
        [*column(60, ["Agenda", "Welcome", "Budget", "", "Close"]), (96, 155, "paper")],
        ["Welcome", "Budget paper", "Close"],
    ),
    "centred": (
        [(280, 110, "1. Add."), (240, 125, "2. Halve it, then stop."), (280, 140, "3. Cut.")],
        ["Add.", "Halve it, then stop.", "Cut."],
    ),
    "a footer on the only page": (
        [*column(60, ["1. Add 2", "and 3.", "2. Halve."]), (60, 765, "Hill School")],
        ["Add 2 and 3.", "Halve."],
    ),
    "numbers centred in their cells": (
        [
            (60, 117, "1"),
            *column(100, ["Add 2", "and 3."]),
            (60, 157, "2"),
            *column(100, ["Halve", "it."], 150),
        ],
        ["Add 2 and 3.", "Halve it."],
    ),
    "bare numbers in columns": (
        [
            *column(60, ["1 Add two", "and three.", "2 Halve it."]),
            *column(320, ["3 Cube it", "and stop.", "4 Cut it."]),
        ],
        ["Add two and three.", "Halve it.", "Cube it and stop.", "Cut it."],
    ),
    "a key under columns": (
        [
            *column(60, ["1. Add.", "2. Halve.", "", "Answer key", "1. 5", "2. 4"]),
            *column(320, ["3. Cube.", "4. Cut.", "", "", "3. 8", "4. 2"]),
        ],
        ["Add.", "Halve.", "Cube.", "Cut."],
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_pdf_layouts(tmp_path, name):
    page, texts = PAGES[name]
    assert items_of(write_pdf(tmp_path / "sheet.pdf", [page])) == [
        (str(n), t) for n, t in enumerate(texts, 1)
    ]


def test_pdf_fractions_are_told_from_underlines(tmp_path):
    page = [(60, 110, "1. Solve"), (104, 103, "x+1"), (110, 117, "2"), (126, 110, "= 5.")]
    page += column(60, ["2. Halve", "it now."], 150)
    path = write_pdf(tmp_path / "sheet.pdf", [page], rules=[(104, 107, 18), (72, 152, 28)])
    assert items_of(path) == [("1", "Solve (x+1)/2 = 5."), ("2", "Halve it now.")]
