"""The readers on real data."""

import csv
import json
import tarfile
import textwrap
from datetime import datetime, timedelta
from statistics import mean

import pytest

from posr_dspy.cli.main import main
from posr_dspy.readers.datasets import dataset_domain, read_dataset
from posr_dspy.readers.download import download_lessonlink
from tests.readers.documents import column, write_pdf

NAMES = ["Elm Fir", "ash", "Zoë Oak (she/her)", "iPad (2)"]


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_sample_files_read_as_expected(data_folder, capsys):
    """`files/` holds transcripts/ and worksheets/, with NAME.expected.json beside each file."""
    samples = sorted(data_folder("../files").glob("*/*.expected.json"))
    assert samples
    for sample in samples:
        path, expected = str(sample).removesuffix(".expected.json"), json.loads(sample.read_bytes())
        is_worksheet = sample.parent.name == "worksheets"
        assert main(["read", *["--worksheet"] * is_worksheet, path, "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        if is_worksheet:
            assert [item["id"] for item in found] == [item["id"] for item in expected], path
            assert all(a["contains"] in b["text"] for a, b in zip(expected, found, strict=True)), path
        else:
            assert found == expected, path


def test_lessonlink_keeps_every_row_millisecond_and_label(lessonlink):
    for lesson in read_dataset(lessonlink, "train") + read_dataset(lessonlink, "dev"):
        rows = rows_of(next(lessonlink.glob(f"*/{lesson.name}.csv")))
        origin = datetime.fromisoformat(rows[0]["startTimestamp"])
        assert [
            round(1000 * time) for line in lesson.transcript.lines for time in (line.start, line.end)
        ] == [
            (datetime.fromisoformat(row[edge]) - origin) // timedelta(milliseconds=1)
            for row in rows
            for edge in ("startTimestamp", "endTimestamp")
        ]
        assert [link.cell for link in lesson.gold.line_links] == [
            row["actual_question_id"].removesuffix(".0") for row in rows
        ]
        numbers = [row["actual_segment"] for row in rows]
        assert lesson.gold.starts == [
            n for n, number in enumerate(numbers) if n == 0 or number != numbers[n - 1]
        ]


@pytest.mark.parametrize(
    ("name", "domain", "lessons", "lines"),
    [("qmsum", "meeting", 35, 20_123), ("mavils", "lecture", 18, 12_150)],
)
def test_other_domains(data_folder, name, domain, lessons, lines):
    found = read_dataset(data_folder(name), "dev")
    assert (len(found), sum(len(lesson.transcript) for lesson in found)) == (lessons, lines)
    assert dataset_domain(data_folder(name)) == domain


def test_the_download_accepts_the_real_files(lessonlink, tmp_path):
    """The test lessons outside dev are only counted, so empty ones stand in for them."""
    with tarfile.open(tmp_path / "posr.tar.gz", "w:gz", compresslevel=1) as archive:
        for part, name in [("train", "train"), ("ocr", "ocr"), ("dev", "test")]:
            archive.add(lessonlink / part, f"posr/data/{name}")
        for lesson in (lessonlink / "dev").glob("*.csv"):
            for copy in "ab":
                archive.addfile(tarfile.TarInfo(f"posr/data/test/{lesson.stem}{copy}.csv"))
    folder = download_lessonlink(tmp_path / "data", str(tmp_path / "posr.tar.gz"))
    assert len(list((folder / "dev").iterdir())) == 90


def write_zoom(path, lesson):
    def clock(seconds):
        minutes, rest = divmod(seconds + 95, 60)  # the recording starts before the talk
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}"

    who = lesson.table.columns.index("speaker_#")
    cues = ["WEBVTT"]
    for number, (line, row) in enumerate(zip(lesson.transcript.lines, lesson.table.rows, strict=True), 1):
        name = "Kim Rowan" if line.role == "tutor" else NAMES[ord(row[who][-1]) % len(NAMES)]
        cues.append(f"{number}\n{clock(line.start)} --> {clock(line.end)}\n{name}: {line.text}")
    path.write_text("\n\n".join(cues), encoding="utf-8", newline="\r\n")


def write_worksheet(path, folder):
    """Two columns to a page, with the lines of each problem as the OCR left them."""
    lines = []
    for file in sorted(folder.glob("*.txt"), key=lambda file: int(file.stem.removeprefix("problem"))):
        text = f"{file.stem.removeprefix('problem')}. {file.read_text(encoding='utf-8').strip()}"
        lines += [*(part for line in text.splitlines() for part in textwrap.wrap(line, 48)), ""]
    pages = [
        [(50, 40, "SAT practice"), *column(50, lines[at : at + 40]), *column(320, lines[at + 40 : at + 80])]
        for at in range(0, len(lines), 80)
    ]
    return write_pdf(path, pages, font_size=9)


def test_zoom_and_pdf_give_the_segments_of_the_csv(lessonlink, local_on_train, tmp_path, capsys):
    # The built-in program has seen dev, so it could hide a loss.
    local_on_train.save(tmp_path / "program.json")

    def run(inputs, worksheet, out):
        options = ["--worksheet", worksheet, "--out", tmp_path / out, "--program", tmp_path / "program.json"]
        assert main(["run", str(inputs), *map(str, options)]) == 0

    lessons = read_dataset(lessonlink, "dev")
    run(lessonlink / "dev", lessonlink / "ocr", "csv")
    for name in {lesson.reference.name for lesson in lessons}:
        (tmp_path / name).mkdir()
        for lesson in lessons:
            if lesson.reference.name == name:
                write_zoom(tmp_path / name / f"{lesson.name}.vtt", lesson)
        worksheet = write_worksheet(tmp_path / f"{name}.pdf", lessonlink / "ocr" / name)
        run(tmp_path / name, worksheet, f"{name}-out")

    def line_srs(lesson, run):
        # A caption file has no line for a row without text.
        spoken = [
            (line, link)
            for line, link in zip(lesson.transcript.lines, lesson.gold.line_links, strict=True)
            if line.text
        ]
        rows = [
            row for row in rows_of(tmp_path / run / "lines" / f"{lesson.name}.csv") if row["text"].strip()
        ]
        return mean(
            (row["pred_question_id"] or "-1") == (link.cell or "-1")
            for row, (_, link) in zip(rows, spoken, strict=True)
        )

    from_csv = mean(line_srs(lesson, "csv") for lesson in lessons)
    from_zoom = mean(line_srs(lesson, f"{lesson.reference.name}-out") for lesson in lessons)
    with capsys.disabled():
        print(f"\nLine-SRS on dev: {from_csv:.4f} from CSV and text, {from_zoom:.4f} from Zoom VTT and PDF")
    assert abs(from_csv - from_zoom) <= 0.01
