"""The table reader, and transcripts in tables."""

import json
import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest

from posr_dspy.core.errors import InputError
from posr_dspy.core.files import write_csv
from posr_dspy.readers import ReadOptions, limits, read_transcript
from posr_dspy.readers.tables import read_table

TALK = [("Rowan", 'Is "a<b", or not?', 1.5, 4), ("Élm", "None", 65, 66.25)]


def lines_of(source, **options):
    transcript = read_transcript(source, ReadOptions(**options))
    return [(line.speaker, line.text, line.start, line.end) for line in transcript.lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'speaker,text,start,end\nRowan,"Is ""a<b"", or not?",1.5,4\nÉlm,None,65,66.25',
        "sep=;\r\nKites, week 2;;;\r\n;;;\r\nSTART (s);End (s); Speaker ;Utterance;\r\n"
        '1,5;4;Rowan;Is "a<b", or not?;\r\n;;;;\r\n65;66,25;Élm;None\r\n',
        'Name\tMessage\tStart_ms\tDuration (ms)\rRowan\tIs "a<b", or not?\t1500\t2500\r'
        "Élm\tNone\t65000\t1250\r",
        'Lesson:,Kites\n\nwho, said, from, to\nRowan, "Is ""a<b"", or not?", 0:01.5, 0:04\n'
        "who, said, from, to\nÉlm, None, 1:05, 1:06.25\n",
        'From|Text|Time\nRowan|Is "a<b", or not?|0:00:01.500 - 0:00:04\nÉlm|None|0:01:05 - 0:01:06.250\n',
    ],
)
def test_tables_as_people_save_them(save, text, encoding):
    assert lines_of(save("talk.csv", text.encode(encoding))) == TALK


RECORDS = [dict(zip(["speaker", "text", "start", "end"], row, strict=True)) for row in TALK]
COLUMNS = {name: [record[name] for record in RECORDS] for name in RECORDS[0]}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"text": "all", "segments": RECORDS, "word_segments": [{"word": "x"}] * 9}),
        json.dumps({"result": {"utterances": RECORDS}}),
        json.dumps(COLUMNS),
        json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
        json.dumps({"columns": list(COLUMNS), "data": TALK}),
        json.dumps(
            {"chunks": [{"speaker": {"name": a}, "text": b, "timestamp": [c, d]} for a, b, c, d in TALK]}
        ),
    ],
)
def test_json_in_its_usual_shapes(save, text):
    assert lines_of(save("talk.json", text)) == TALK


def test_dicts_and_data_frames():
    assert lines_of(RECORDS) == TALK
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([*RECORDS, {"text": 5}])
    assert lines_of(frame) == [*TALK, (None, "5", None, None)]


@pytest.mark.parametrize(
    "middle", ['"A ladder leans\n2\t3\ton a wall"', '"Six"\n2\t3\tyes', '"Six," he said\n2\t3\tyes']
)
def test_whisper_keeps_its_quotation_marks(save, middle):
    path = save("talk.tsv", f"start\tend\ttext\n0\t2000\t{middle}\n".replace("2\t3\t", "2000\t3000\t"))
    first, second = middle.split("\n2\t3\t")
    assert lines_of(path) == [(None, first, 0, 2), (None, second, 2, 3)]


def test_excel_cells_come_back_as_typed(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the coding"])
    sheet = book.create_sheet()
    for row in [
        ["Kites"],
        ["Time", "Speaker", "Sentence"],
        [time(0, 0, 5), 7, 4.0],
        [timedelta(seconds=62.5), "S", time(3, 45)],
        [None, "S", 0.25],
    ]:
        sheet.append(row)
    sheet["C4"].number_format, sheet["C5"].number_format = "h:mm", "0%"
    book.save(tmp_path / "talk.xlsx")
    assert lines_of(tmp_path / "talk.xlsx") == [
        ("7", "4", 5, None),
        ("S", "3:45", 62.5, None),
        ("S", "25%", None, None),
    ]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["0", "NA", "12.5"], [0, None, 12.5]),
        (["1000", "9500", "21000"], [1, 9.5, 21]),
        (["980", "9,500", "21,000"], [0.98, 9.5, 21]),
        (["2000", "5.320", "8000"], [2, 5.32, 8]),
        (["60", "300", "900"], [60, 300, 900]),
        (["1,250", "7,500", "12,000"], [1.25, 7.5, 12]),
        (["5s", "1m30s", "PT1H2S"], [5, 90, 3602]),
        (["59:50", "60:05.5", "1:00:10"], [3590, 3605.5, 3610]),
        (["00:00:01:12", "00:00:02:24", "00:01:00:00"], [1.48, 2.96, 60]),
        (["23:59:30", "23:59:29", "00:00:15"], [0, -1, 45]),
        (["12:59:30", "1:00:00", "1:00:30"], [0, 30, 60]),
        (["11:59 PM", "12:00 am", "12:01:30 AM"], [0, 60, 150]),
        (["14:05", "14:05", "14:06"], [0, 0, 60]),
        (["2026-03-29T00:59:59.5Z", "2026-03-29T02:00:00+01:00", ""], [0, 0.5, None]),
        (["01/02/2026 23:59", "02/02/2026 00:01", "02/02/2026 00:02"], [0, 120, 180]),
        (["2/1/26 11:59 PM", "2/2/26 12:01 AM", "2/2/26 12:02 AM"], [0, 120, 180]),
        ([datetime(2026, 3, 2, 9), datetime(2026, 3, 2, 9, 1), None], [0, 60, None]),
        (["1772460000", "1772460005.5", "1772460060"], [0, 5.5, 60]),
        (["1772460000000", "1772460005500", "1772460060000"], [0, 5.5, 60]),
    ],
)
def test_times(cells, seconds):
    rows = [{"time": cell, "text": "so what is the next step"} for cell in cells]
    assert [start for _, _, start, _ in lines_of(rows)] == seconds


def test_unusual_columns_and_units_by_option(save):
    path = save("talk.csv", "qui,quoi,quand\nRowan,Bonjour,1.5\n")
    with pytest.raises(InputError, match="--text-column"):
        lines_of(path)
    options = {"text_column": "Quoi", "speaker_column": "qui", "start_column": "quand", "time_unit": "min"}
    assert lines_of(path, **options) == [("Rowan", "Bonjour", 90, None)]


def test_cells_escaped_for_a_spreadsheet_come_back(tmp_path):
    cells = ("=1+1", "-x", "'=kept", "'tis", "@you", "-1")
    write_csv(tmp_path / "cells.csv", ["=name"], [[cell] for cell in cells])
    sheet = read_table(tmp_path / "cells.csv")
    assert (sheet.columns, tuple(sheet.cells(0))) == (("=name",), cells)


def test_numbers_and_their_errors(save):
    sheet = read_table(save("n.csv", "Scores\n\na;b;c\n1,5;1,250;x\nNA;2.5;1\n1.234,5;1 000;2\n"))
    assert sheet.numbers(0) == [1.5, None, 1234.5]
    assert sheet.numbers(1) == [1250, 2.5, 1000]
    with pytest.raises(InputError, match="row 4: the cell under 'c' is not a number"):
        sheet.numbers(2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "speaker,text\n", "no rows"),
        ("a.csv", "speaker,text\nRowan,\n", "no talk"),
        ("a.csv", 'speaker,text\nRowan,"secret\nElm,more\n', "row 2: a quotation mark is not closed"),
        ("a.csv", "text,speaker\nsecret, yes,Rowan\n", "row 2: the row has 3 cells"),
        ("a.csv", "start,text\n0:01,a\nsecret,b\n", "row 3: the cell under 'start' is not a time"),
        ("a.json", '[{"text": "secret"', "not valid JSON"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.json", "[1, 2]", "not a list of records"),
        ("a.json", '{"text": "", "segments": []}', "no rows"),
        ("a.xlsx", "secret", "Excel workbook"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_give_the_place_and_quote_no_talk(save, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read_transcript(save(name, content))
    assert "secret" not in str(caught.value)


def test_limits(save, tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(201_000_000)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_transcript(tmp_path / "big.csv")
    with pytest.raises(InputError, match="limit of 100,000 lines"):
        read_transcript(save("long.csv", "text\n" + "hi\n" * 100_001))
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", limits.Limit(1, "MB when unpacked", "Shrink it"))
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2_000_000))
    with pytest.raises(InputError, match="when unpacked"):
        read_transcript(tmp_path / "packed.docx")


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("start,end,text\n0,3,Go\n3600,3602,Stop\n", [(0, 3), (3600, 3602)]),
        ("onset,offset,text\n00;00;01;00,00;00;02;00,Go\n", [(1, 2)]),
        ("time,text\n0 days 00:00:05,Go\n", [(5, None)]),
        ("time,text\n0:05,Go\n24:10:00,Stop\n", [(5, None), (1450, None)]),
        ("start,end,text\n59:50.0,00:01.5,Go\n00:10.0,00:11.0,Stop\n", [(3590, 3601.5), (3610, 3611)]),
    ],
    ids=["sparse seconds", "Premiere", "pandas", "minutes typed in Excel", "hours dropped by Excel"],
)
def test_times_as_other_programs_leave_them(save, text, times):
    assert [line[2:] for line in lines_of(save("talk.csv", text))] == times


def test_hours_and_minutes_pass_midnight(save):
    path = save("talk.csv", "time,text\n23:58,Go\n00:01,Done\n")
    assert [line[2] for line in lines_of(path)] == [0, 180]


def test_hours_or_minutes_are_asked_about_when_nothing_shows_which(save):
    path = save("talk.csv", "time,text\n14:05,Go\n14:09,Done\n")
    with pytest.raises(InputError, match=r"time of day, or minutes and seconds.*--time-unit"):
        lines_of(path)
    assert [line[2] for line in lines_of(path, time_unit="min")] == [0, 240]
    assert [line[2] for line in lines_of(path, time_unit="s")] == [845, 849]
    assert [line[2] for line in lines_of(save("b.csv", "Time (hh:mm),text\n14:05,Go\n14:09,Done\n"))] == [
        0,
        240,
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Line,Speaker,Turn,Elapsed time\n1,T,Go,0:01\n2,S,5,0:04\n"),
        ("a.csv", "Transcript,Speaker(s),Message,Video timestamp\na.xlsx,T,Go,1\na.xlsx,S,5,4\n"),
        ("a.csv", "sent_from,text,message_time,video_duration\nT,Go,1,60\nS,5,4,60\n"),
        ("a.csv", "Zeit;Sprecher;Text\n0:01;T;Go\n0:04;S;5\n"),
        (
            "a.json",
            '{"entries": [{"speakerId": "x", "speakerDisplayName": "T", "text": "Go", "startOffset": "0:01"},'
            '{"speakerId": "y", "speakerDisplayName": "S", "text": "5", "startOffset": "0:04"}],'
            '"events": [{"id": 1}, {"id": 2}, {"id": 3}]}',
        ),
    ],
)
def test_the_right_columns_are_chosen(save, name, text):
    assert lines_of(save(name, text)) == [("T", "Go", 1, None), ("S", "5", 4, None)]


def test_line_numbers_are_not_taken_for_the_talk(save):
    with pytest.raises(InputError, match="--text-column"):
        lines_of(save("talk.csv", "Line,Speaker,Quoi\n1,T,Go\n2,S,5\n"))


@pytest.mark.parametrize(
    ("text", "talk"),
    [
        ("text\nRowan: Go\nElm: 5\nRowan: Yes\n", [("Rowan", "Go"), ("Elm", "5"), ("Rowan", "Yes")]),
        ("speaker,text\nNa,Go\nNA,5\n", [("Na", "Go"), (None, "5")]),
        ('start\tend\ttext\n0\t1\t"Go\n  \n1\t2\ton"\n', [(None, '"Go'), (None, 'on"')]),
    ],
    ids=["names in the text", "missing speaker", "Whisper with a blank line"],
)
def test_speakers_and_talk(save, text, talk):
    assert [line[:2] for line in lines_of(save("talk.csv", text))] == talk
