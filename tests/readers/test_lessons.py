"""Finding lessons, picking their worksheets, and reading labels and data sets."""

import pickle

import pytest

from posr_dspy.core.errors import InputError
from posr_dspy.readers import ReadOptions
from posr_dspy.readers.datasets import dataset_domain, read_dataset
from posr_dspy.readers.labels import read_labels
from posr_dspy.readers.lessons import find_lessons
from tests.synthetic import make_lesson, write_dataset

CHAT = "Tutor: Number 1.\nStudent: 5\n"
LESSONLINK = """problem_set,question_id,time_segment,text,startTimestamp,endTimestamp,speaker,speaker_#,tutor,actual_segment,pred_segment,actual_question_id,pred_question_id
{},,1.0,Hi.,2026-03-07T09:52:23.330-08:00,2026-03-07T09:52:25.491-08:00,tutor,tutor,T7,1,,,
,3.0,2.0,,2026-03-07T09:56:24.750-08:00,2026-03-07T09:56:28.330-08:00,student,student A,T7,2,,3.0,
,-1,3.0,One.,2026-03-07T09:57:00.000-08:00,2026-03-07T09:57:01.000-08:00,tutor,tutor,T7,3,,-1.0,
,-1,4.0,Two.,2026-03-07T09:58:00.000-08:00,2026-03-07T09:58:01.000-08:00,tutor,tutor,T7,4,,-1,
"""  # noqa: E501


@pytest.fixture
def sheet(save):
    return save("sheet.txt", "1. Add.\n2. Halve.\n")


def segments(labels):
    return [(segment.start, segment.link.cell) for segment in labels.segments]


@pytest.mark.parametrize("problem_set", ["900", "900.0", "900 (X1)"])
def test_a_lessonlink_file(save, tmp_path, problem_set):
    save("ocr/900/problem3.txt", "Add.")
    save("ocr/901/problem3.txt", "Halve.")
    [source] = find_lessons(save("a.csv", LESSONLINK.format(problem_set)), tmp_path / "ocr")
    lesson = pickle.loads(pickle.dumps(source)).read()
    assert [(line.text, line.start, line.end) for line in lesson.transcript.lines[:2]] == [
        ("Hi.", 0, 2.161),
        ("", 241.42, 245),
    ]
    assert segments(lesson.gold) == [(0, ""), (1, "3"), (2, "-1"), (3, "-1")]
    assert lesson.reference.items[0].text == "Add."
    assert lesson.tags == {"problem_set": "900", "tutor": "T7"}
    assert len(lesson.table.columns) == 13


def test_published_labels_stand_even_off_the_worksheet(save, tmp_path):
    save("ocr/900/problem1.txt", "Add.")
    save("dev/a.csv", LESSONLINK.format(900))
    assert segments(read_dataset(tmp_path, "dev")[0].gold)[1] == (1, "3")


def test_one_bad_lesson_fails_alone(save, tmp_path):
    save("ocr/900/problem3.txt", "Add.")
    for name, text in [("a", LESSONLINK.format(900)), ("b", LESSONLINK.format(77)), ("c", "")]:
        save(f"in/{name}.csv", text)
    good, unknown, empty = sources = find_lessons([tmp_path / "in"], tmp_path / "ocr")
    assert len({source.digest() for source in sources}) == 3
    assert len(good.read().transcript) == 4
    with pytest.raises(InputError, match=r"'77' is not in .* holds: 900"):
        unknown.read()
    with pytest.raises(InputError, match="empty"):
        empty.read()


def test_a_folder_gives_its_transcripts_only(save, tmp_path):
    for name in [
        "a.txt",
        "week 2/b.txt",
        ".hidden.txt",
        "~$a.docx",
        "README.md",
        "video.mp4",
        "out/run.json",
        "out/lines/a.csv",
    ]:
        save(f"in/{name}", CHAT)
    sources = find_lessons([tmp_path / "in", tmp_path / "in/a.txt"], save("in/kites.txt", "1. Add."))
    assert [source.name for source in sources] == ["a", "b"]


def test_namesakes_get_distinct_names_in_any_order(save, sheet):
    paths = [
        save(name, CHAT)
        for name in ["mon/chat.txt", "tue/Chat.txt", "x/a.txt", "x/a.md", "p/q/b.txt", "r/q/b.txt"]
    ]
    names = {source.path: source.name for source in find_lessons(paths, sheet)}
    assert list(names.values())[:4] == ["mon-chat", "tue-Chat", "a-txt", "a-md"]
    assert len(set(names.values())) == 6
    assert {source.path: source.name for source in find_lessons(paths[::-1], sheet)} == names


def test_a_table_of_many_lessons_splits(save, sheet):
    path = save(
        "all.csv", "Session ID;time;text\n../up;14:00:00;a\n;14:00:05;b\nCON;15:00:00;c\n../up;14:00:09;d\n"
    )
    first, second = find_lessons(path, sheet)
    assert (first.name, second.name) == ("_up", "_CON")
    assert [line.start for line in first.read().transcript.lines] == [0, 5, 9]
    before = first.digest(), second.digest()
    save("all.csv", path.read_text().replace(";c", ";changed"))
    assert (first.digest() == before[0], second.digest() == before[1]) == (True, False)

    path = save("groups.csv", "group,text\nx,a\ny,b\n")
    assert len(find_lessons(path, sheet)) == 1
    assert len(find_lessons(path, sheet, ReadOptions(lesson_column="Group"))) == 2


def test_the_digest_follows_the_input_worksheet_and_options(save, sheet):
    [source] = find_lessons(save("a.txt", CHAT), sheet)
    seen = [source.digest(), find_lessons(source.path, sheet, ReadOptions(anonymize=True))[0].digest()]
    assert source.digest() == seen[0]
    for name, text in [("a.txt", CHAT * 2), ("sheet.txt", "1. Cube.")]:
        save(name, text)
        seen.append(source.digest())
    assert len(set(seen)) == 4


def test_missing_paths_and_empty_folders(tmp_path, sheet):
    (tmp_path / "none").mkdir()
    for path, reference, message in [
        (tmp_path / "x", sheet, "no such"),
        (sheet, tmp_path / "x", "no such"),
        (tmp_path / "none", sheet, "no transcripts"),
    ]:
        with pytest.raises(InputError, match=message):
            find_lessons(path, reference)


def test_a_written_data_set_reads_back(tmp_path):
    lessons = read_dataset(write_dataset(tmp_path, train=2, dev=1), "train")
    for seed, lesson in enumerate(lessons):
        made = make_lesson(seed)
        assert (lesson.transcript, lesson.reference, lesson.labels) == (
            made.transcript,
            made.reference,
            made.labels,
        )
    assert len(lessons) == 2 and dataset_domain(tmp_path) == "lesson"
    with pytest.raises(InputError, match="dev, train"):
        read_dataset(tmp_path, "test")


@pytest.mark.parametrize(("second", "domain"), [("B", "meeting"), ("A", "lecture")])
def test_a_folder_for_each_meeting(save, tmp_path, second, domain):
    for name in ("m1", "m2"):
        save(f"dev/{name}/agenda.csv", f"id,text\n1,Topic of {name}\n")
        save(
            f"dev/{name}/transcript.csv",
            f"speaker,text,actual_segment,actual_item_id,time\nA,Hi,1,,1.5\n{second},Go,2,1,3\n",
        )
    lessons = read_dataset(tmp_path, "dev")
    assert [(lesson.name, lesson.reference.items[0].text) for lesson in lessons] == [
        ("m1", "Topic of m1"),
        ("m2", "Topic of m2"),
    ]
    assert dataset_domain(tmp_path) == domain
    for reference in (None, tmp_path / "dev"):
        assert [source.read() for source in find_lessons(tmp_path / "dev", reference)] == lessons


@pytest.mark.parametrize(
    "table",
    [
        "text,actual_segment,actual_question_id\na,1,\nb,2,Q1\nc,2,1.0\nd,3,-1\ne,4,off-list\n",
        "text,Actual Segment,Actual Item ID\na,1,informal\nb,2,1\nc,,\nd,3,-1\ne,4,-1\n",
        "text,actual_segment,actual_question_id\na,1,\nb,2,1\nc,n/a,1\nd,3,-1\ne,4,-1\n",
        # A run's file, in which the boundary was moved from row c to row b by retyping one id.
        "text;pred_segment;pred_question_id;confidence\na;1;;0,9\nb;1;1;0,9\nc;2;1;0,8\nd;3;-1;0,7\n"
        "e;4;-1;0,7\n",
        "text,pred_segment,pred_question_id,actual_segment,actual_question_id\na,1,2,1,\nb,1,2,2,1\n"
        "c,1,2,2,1\nd,1,2,3,-1\ne,1,2,4,-1\n",
    ],
)
def test_labels_of_ones_own(save, tmp_path, table):
    save("worksheet.txt", "1. Add.\n2. Halve.")
    save("train/a.csv", table)
    [lesson] = read_dataset(tmp_path, "train")
    assert segments(lesson.gold) == [(0, ""), (1, "1"), (3, "-1"), (4, "-1")]
    assert lesson.gold.line_confidence is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,actual_question_id\na,1\nb,3\n", "row 3.*not on the worksheet"),
        ("text,actual_question_id\na,\n", "no labels"),
    ],
)
def test_faulty_labels_stop_a_data_set_but_not_a_run(save, tmp_path, table, message):
    [source] = find_lessons(save("train/a.csv", table), save("worksheet.txt", "1. Add."))
    assert source.read().labels is None
    with pytest.raises(InputError, match=message):
        read_dataset(tmp_path, "train")


def test_predictions_read_back_with_their_confidence(save):
    path = save("a.csv", "text,pred_segment,pred_question_id,confidence\na,1,3.0,0.5\nb,2,3,1\n")
    labels = read_labels(path, "pred")
    assert (segments(labels), labels.line_confidence) == ([(0, "3"), (1, "3")], (0.5, 1))
    with pytest.raises(InputError, match="actual_question_id"):
        read_labels(path)


@pytest.mark.parametrize("numbers", ["1,1,,2", ",1,NaN,2", "1,,2,"])
def test_a_missing_segment_number_starts_no_segment(save, numbers):
    rows = "".join(f"a,{number},{item}\n" for number, item in zip(numbers.split(","), "1122", strict=True))
    path = save("a.csv", "text,pred_segment,pred_question_id\n" + rows)
    assert segments(read_labels(path, "pred")) == [(0, "1"), (2, "2")]


def test_a_split_given_as_the_data_points_to_the_folder_above(save):
    with pytest.raises(InputError, match="folder above"):
        read_dataset(save("dev/a.txt", CHAT).parent, "dev")


def test_a_folder_of_problems_is_looked_at_once_in_a_search(save, tmp_path):
    problem = save("set/problem1.txt", "Add.")
    lessons = [save(f"{name}.txt", CHAT) for name in "ab"]
    first, second = find_lessons(lessons, problem.parent)
    reference = first.read().reference
    save("set/problem1.txt", "Halve it.")
    assert second.read().reference is reference
    assert find_lessons(lessons, problem.parent)[0].read().reference.items[0].text == "Halve it."
