import base64
import csv
import json
import re
import zlib

import pytest

from posr_dspy.analysis.language import compare_language
from posr_dspy.analysis.time_use import time_use
from posr_dspy.cli.main import main
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.programs.program import open_program
from posr_dspy.readers.lessons import find_lessons
from posr_dspy.report.payload import lesson_payload
from tests.synthetic import PROBLEMS, make_lesson, write_dataset

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need the test extra").expect

TABS = ["Timelines", "Time per problem", "Coverage", "Groups", "Language"]
MARKUP = '</script><img src=x onerror="alert(1)"><!-- $run & #a=b'


def tutored(count):
    return [make_lesson(n).model_copy(update={"tags": {"tutor": "AB"[n % 2]}}) for n in range(count)]


def relined(lesson, change):
    lines = [line.model_copy(update=change(n, line)) for n, line in enumerate(lesson.transcript.lines)]
    return lesson.model_copy(update={"transcript": Transcript(lines=lines)})


def with_silence(lesson, before):
    return relined(lesson, lambda n, a: {"start": a.start + 600, "end": a.end + 600} if n >= before else {})


def untimed(lesson):
    return relined(lesson, lambda n, line: {"start": None, "end": None})


def table(page, selector):
    return page.locator(f"{selector} tbody tr").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.textContent))"
    )


def assert_table_agrees(page, lesson, segmentation):
    def clock(seconds):
        return f"{seconds // 60:.0f}:{seconds % 60:02.0f}" if seconds else ""

    assert [cells[3:9] for cells in table(page, ".items")] == [
        [
            *map(clock, (row.elapsed_seconds, row.speech_seconds, row.long_silence_seconds)),
            str(row.visits),
            *(str(number or "") for number in (row.words, row.turns)),
        ]
        for row in time_use(lesson, segmentation)
    ]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def save(page, folder):
    with page.expect_download() as download:
        press(page, "Save corrections")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def read_back(path, reference, folder):
    for item in reference.items:
        (folder / "sheet").mkdir(exist_ok=True)
        (folder / "sheet" / f"problem{item.id}.txt").write_text(item.text)
    (source,) = find_lessons(path, folder / "sheet")
    return source.read(labelled=True)


def test_a_lesson_shows_the_figures_of_items_csv(page, show):
    lesson = with_silence(make_lesson(1), 9)
    show([lesson])
    assert_table_agrees(page, lesson, lesson.gold)
    expect(page.get_by_text("All times are measured")).to_be_visible()
    expect(page.locator(".pause")).to_have_text("Long silence, 10 min")


def test_the_timeline_leads_to_the_moment_and_its_problem(page, show):
    lesson = make_lesson(1)
    segment = lesson.gold.segments[2]
    show([lesson])
    band = page.get_by_role("group", name="Predicted").get_by_role("button").nth(2)
    band.click(position={"x": 0.5, "y": 10})
    expect(page.locator(f"#line-{segment.start + 1}")).to_be_focused()
    expect(page.locator(".worksheet .current")).to_contain_text(PROBLEMS[int(segment.link.item_id) - 1])
    band.click(position={"x": band.bounding_box()["width"] - 2, "y": 10})
    expect(page.locator(f"#line-{segment.end}")).to_be_in_viewport()
    expect(page.locator(f"#line-{segment.end}")).to_be_focused()


def test_the_worksheet_follows_scrolling(page, show):
    lesson = make_lesson(1)
    segment = lesson.gold.segments[2]
    show([lesson])
    page.eval_on_selector(f"#line-{segment.start + 3}", "line => line.scrollIntoView({block: 'center'})")
    expect(page.locator(".worksheet .current")).to_contain_text(f"Problem {segment.link}")


def test_labels_stand_above_the_prediction_and_doubt_is_marked(page, show):
    lesson = make_lesson(1)
    lines = len(lesson.transcript)
    confidence = [0.3 if 5 <= n < 8 else 0.99 for n in range(lines)]
    show([(lesson, Segmentation.from_starts([0], [OFF_LIST], lines, confidence))])
    expect(page.locator(".tracks .name")).to_have_text(["Labelled", "Predicted", "Doubtful"])
    expect(page.locator(".line .doubt")).to_have_count(3)
    page.get_by_role("button", name="Doubtful from").click()
    expect(page.locator("#line-6")).to_be_focused()


def test_corrections_are_saved_as_a_labelled_transcript(page, show, tmp_path):
    lesson = with_silence(make_lesson(1), 9)
    starts, links = lesson.gold.starts, [segment.link for segment in lesson.gold.segments]
    show([lesson])
    press(page, "Make corrections")
    for line, tool in [
        (starts[1] + 2, "Start segment here"),
        (starts[3] - 3, "End segment here"),
        (starts[4] + 3, "Split here"),
    ]:
        page.click(f"#line-{line + 1} .said")
        press(page, tool)
    page.select_option(f"#link-{starts[4] + 4}", "-1")
    page.select_option("#link-1", "3")
    page.get_by_role("button", name="Join to the one above").last.click()
    page.get_by_role("button", name="Join to the one above").first.click()
    press(page, "Undo")
    expect(page.locator("h1")).to_contain_text("unsaved changes")

    wanted = Segmentation.from_starts(
        [0, starts[1] + 2, starts[2], starts[3] - 2, starts[4], starts[4] + 3],
        [Link.to("3"), *links[1:5], OFF_LIST],
        len(lesson.transcript),
    )
    assert_table_agrees(page, lesson, wanted)
    again = read_back(save(page, tmp_path), lesson.reference, tmp_path)
    assert (again.name, again.transcript, again.labels) == (lesson.name, lesson.transcript, wanted)
    expect(page.locator("h1")).to_contain_text("corrected")


def test_a_saved_correction_serves_report_eval_and_compile_and_outlives_a_run(page, tmp_path, capsys):
    data, out = write_dataset(tmp_path / "data", train=6, dev=1), tmp_path / "out"
    run = ["run", str(data / "dev"), "--worksheet", str(data / "ocr"), "--out", str(out), "--workers", "1"]
    assert main(run) == 0
    page.goto((out / "report.html").as_uri())
    press(page, "Make corrections")
    page.select_option("#link-1", "-1")
    saved = save(page, out / "corrections")
    contents = saved.read_bytes()

    for command in (["report", str(out)], run):
        assert main(command) == 0
        page.reload()
        expect(page.locator("h1")).to_contain_text("corrected")
        expect(page.locator(".segment h3").first).to_have_text("Off the worksheet")
        assert saved.read_bytes() == contents

    for split in ("train", "corrected"):
        (data / split).mkdir(exist_ok=True)
        (data / split / saved.name).write_bytes(contents)
    capsys.readouterr()
    assert main(["eval", "--data", str(data), "--split", "corrected", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["local"]["failed"] == 0
    assert main(["compile", "--data", str(data), "--method", "local", "--out", str(tmp_path / "p.json")]) == 0
    assert make_lesson(6).transcript.fingerprint in open_program(tmp_path / "p.json").trained_on


def test_a_long_lesson_on_a_long_list_can_be_corrected_in_place(page, show):
    lesson = Lesson(
        name="long",
        transcript=Transcript(lines=[Line(text="word " * (n % 40)) for n in range(1600)]),
        reference=Reference(items=[Item(id=str(n), text="") for n in range(70)]),
        labels=Segmentation.from_lines([Link.to(str(n // 100)) for n in range(1600)]),
    )
    show([lesson], "#line=1201")
    expect(page.locator("#line-1201")).to_be_in_viewport()
    page.eval_on_selector("#correct", "button => button.click()")
    page.focus("#link-1201")
    page.select_option("#link-1201", "69")
    expect(page.locator(".worksheet .current")).to_contain_text("Problem 69")
    expect(page.locator("#line-1201")).to_be_in_viewport()


def test_a_correction_needs_only_the_keyboard(page, show, tmp_path):
    lesson = make_lesson(1).model_copy(update={"labels": None})
    predicted = make_lesson(1).gold
    show([(lesson, predicted)])
    # Start correcting, go along the timeline to the second segment, down a line, and take its first tool.
    for key in ["Tab", "Enter", "Tab", "ArrowRight", "Enter", "ArrowDown", "Tab", "Enter"]:
        page.keyboard.press(key)
    assert (
        read_back(save(page, tmp_path), lesson.reference, tmp_path).gold.starts[1] == predicted.starts[1] + 1
    )


@pytest.mark.parametrize("timed", [True, False])
def test_saved_cells_do_not_run_in_a_spreadsheet_and_read_back_whole(page, show, tmp_path, timed):
    texts = ["=1+1", "+x", "-3", "-x", "@me", "'=a", "", 'say "a, b"; ½ 数']
    lesson = relined(
        make_lesson(1), lambda n, line: {"text": texts[n % len(texts)], "speaker": f"={line.role}"}
    )
    lesson = lesson if timed else untimed(lesson)
    show([lesson])
    press(page, "Make corrections")
    path = save(page, tmp_path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} <= {"-1", "-3"}
    again = read_back(path, lesson.reference, tmp_path)
    assert (again.transcript, again.labels) == (lesson.transcript, lesson.labels)


def test_from_the_overview_to_a_lesson_and_back(page, show):
    lessons = tutored(12)
    show(lessons, group_by="tutor")
    expect(page.locator(".subheading")).to_have_text(["tutor: A", "tutor: B"])
    page.get_by_label("Only").select_option("B")
    expect(page.locator(".track")).to_have_count(6)
    page.get_by_role("link", name="Coverage").click()
    page.locator(".heat a").first.click()
    expect(page.locator("h1")).to_have_text("lesson1")
    expect(page.locator(f"#line-{lessons[1].gold.starts[1] + 1}")).to_be_focused()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("h1")).to_have_text("lesson2")
    page.get_by_role("link", name="All lessons").click()
    expect(page.locator(".coverage .lesson")).to_have_count(6)
    page.get_by_label("Find a lesson").fill("N11")
    page.keyboard.press("Enter")
    expect(page.locator(".coverage .lesson")).to_have_text(["lesson11"])


def test_distributions_and_groups_give_medians_of_the_lessons_that_discussed_a_problem(page, show):
    def lesson(minutes, link):
        lines = [Line(text="word " * 600, role="student", start=0, end=60 * minutes)]
        labels = Segmentation.from_lines([link])
        return make_lesson(minutes).model_copy(
            update={"transcript": Transcript(lines=lines), "labels": labels}
        )

    show(
        [lesson(1, Link.to("1")), lesson(2, Link.to("1")), lesson(4, Link.to("1")), lesson(3, INFORMAL)],
        "#tab=time",
    )
    assert [cells[2:4] for cells in table(page, ".spread")[:2]] == [["3 of 4", "2.0"], ["0 of 4", ""]]
    page.get_by_role("link", name="Groups").click()
    page.wait_for_selector(".groups")
    assert table(page, ".groups") == [["Worksheet sheet", "4", "1", "2", "100%", "70%", "0%", "30%", "0%"]]


def test_a_long_list_of_lessons_is_drawn_a_part_at_a_time(page, show):
    show(tutored(35))
    expect(page.locator(".track")).to_have_count(30)
    press(page, "Show more (5 left)")
    expect(page.locator(".track")).to_have_count(35)


@pytest.mark.parametrize(
    ("address", "options"),
    [("", {}), ("&group=tutor&second=B&speakers=all", {"by": "tutor", "speakers": "all"})],
)
def test_the_page_and_python_find_the_same_phrases(page, show, address, options):
    odd = " Déjà vu, it’s [STUDENT_1] x² snake_case 12 apples"
    lessons = [
        relined(each, lambda n, line: {"text": line.text + odd * (n % 7 == 0)}) for each in tutored(24)
    ]
    show(lessons, f"#tab=language{address}")
    page.wait_for_selector(".phrases")
    groups = compare_language([(lesson, lesson.gold) for lesson in lessons], **options)
    for section, group in zip(page.locator(".pair section").all(), groups, strict=True):
        assert group.phrases
        assert section.locator("li").all_text_contents() == [
            f"{p.phrase}{p.count} here, {p.other_count} therez {p.z:.2f}{p.quotation} Open"
            for p in group.phrases
        ]


def test_markup_appears_as_text_in_every_view(page, show):
    reference = Reference(name=MARKUP, items=[Item(id=MARKUP, text=MARKUP), Item(id="__proto__", text="")])
    lessons = [
        Lesson(
            name=f"{MARKUP}{n}",
            transcript=Transcript(lines=[Line(text=MARKUP, speaker=MARKUP, start=0, end=n)]),
            reference=reference,
            labels=Segmentation.from_lines([Link.to(MARKUP)]),
            tags={MARKUP: f"{MARKUP}{n % 2}"},
        )
        for n in range(4)
    ]
    show(lessons, method=MARKUP, failures={MARKUP: MARKUP}, group_by=MARKUP)
    for tab in reversed(TABS):
        page.get_by_role("link", name=tab).click()
        expect(page.locator("[aria-current]")).to_have_text(tab)
        assert page.locator("img").count() == 0
    page.locator("a.lesson").first.click()
    for selector in ("h1", ".said", ".who", ".worksheet p", ".failures li"):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_meeting_without_times_is_told_in_words(page, show):
    show([untimed(make_lesson(1))], domain="meeting")
    expect(page.get_by_role("heading", name="Agenda", exact=True)).to_be_visible()
    expect(page.locator(".items thead th")).to_have_text(
        ["Item", "Visits", "Words", "Turns", "Main speaker", "Other speakers"]
    )
    assert not re.search(r"\bmin\b|\d:\d\d", page.inner_text("main"))


def test_timed_and_untimed_lessons_fit_a_phone_in_every_view(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    show([*tutored(8), untimed(make_lesson(9))], group_by="tutor")
    expect(page.get_by_text("Minutes leave out 1 lesson without times")).to_be_visible()
    for tab in reversed(TABS):
        page.get_by_role("link", name=tab).click()
        expect(page.locator("[aria-current]")).to_have_text(tab)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("a.lesson").last.click()
    press(page, "Make corrections")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_summary_holds_nothing_that_was_said_and_nobody_who_said_it(page, show):
    lessons = [
        relined(lesson, lambda n, line: {"text": "Zebra talk", "speaker": "Zebra"}).model_copy(
            update={"tags": {"tutor": "A", "pupil": "Zebra"}}
        )
        for lesson in tutored(2)
    ]
    packed = lesson_payload(lessons[0], lessons[0].gold)["transcript"]
    assert json.loads(zlib.decompress(base64.b64decode(packed)))["text"][0] == "Zebra talk"

    html = show(lessons, summary=True, group_by="tutor", failures={"third": "Zebra"}).read_text()
    assert "Zebra" not in html
    assert "text/plain" not in html
    page.get_by_role("link", name="lesson1").click()
    expect(page.locator(".top")).to_contain_text("tutor: A")
    page.locator(".band").first.click()
    assert len(table(page, ".items")) == len(PROBLEMS) + 3


def test_a_run_in_which_every_lesson_failed_says_so(page, show):
    show([], failures={"first": "the file is empty"})
    expect(page.locator(".failures")).to_contain_text("first: the file is empty")


def test_a_segmentation_is_a_timeline_in_a_notebook(page):
    page.set_content(Segmentation.from_starts([0, 1], [INFORMAL, Link.to(MARKUP)], 4)._repr_html_())
    bands = page.locator("[title]")
    expect(bands).to_have_text(["informal", MARKUP])
    assert bands.last.bounding_box()["width"] == pytest.approx(3 * bands.first.bounding_box()["width"], abs=1)
