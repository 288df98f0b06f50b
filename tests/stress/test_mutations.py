"""A thousand damaged files, under a cap on memory and time: each gets a result or a message of ours."""

import json
import os
import random
import re
import sys

import pytest

from posr_dspy.demo import LESSON
from tests.running.support import Site, contents, rows, start
from tests.synthetic import make_lesson

MEMORY = 2 * 2**30
CPU_SECONDS = 150
UNFORESEEN = re.compile(r"\w+ in \S+\.py, line \d+|worker died")
SPLINTERS = [
    *(
        b'"',
        b",",
        b";",
        b"\t",
        b"\n",
        b"\r",
        b"\0",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"-",
        b":",
        b"-->",
        b"<v ",
        b"[",
    ),
    *(
        b"1e308",
        b"-1",
        b"NaN",
        b"9" * 30,
        b"\\ud800",
        b"null",
        b"99:99:99",
        b"=1+1",
        b"</script>",
        b"x" * 5000,
    ),
    "𝑥²\u202e".encode(),
]


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, length = rng.randrange(len(data) + 1), rng.choice([1, 1, 3, 20, 400])
        piece = data[at : at + length]
        data[at : at + length] = rng.choice(
            [
                b"",
                piece * 3,
                piece[::-1],
                rng.randbytes(len(piece)),
                rng.choice(SPLINTERS) + piece,
                rng.choice(SPLINTERS),
            ]
        )
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def originals(site):
    lines = make_lesson(0, problems=1).transcript.lines

    def clock(seconds):
        return f"00:{int(seconds) // 60:02}:{int(seconds) % 60:02},000"

    texts = {
        "vtt": "\n\n".join(LESSON.read_text(encoding="utf-8").split("\n\n")[:15]),
        "srt": "\n".join(
            f"{n}\n{clock(a.start)} --> {clock(a.end)}\n{a.text}\n" for n, a in enumerate(lines, 1)
        ),
        "json": json.dumps({"segments": [line.model_dump(exclude={"role"}) for line in lines]}),
        "txt": "\n".join(f"{line.speaker}: {line.text}" for line in lines),
        "tsv": "start\tend\ttext\n" + "\n".join(f"{a.start:.0f}000\t{a.end:.0f}000\t{a.text}" for a in lines),
    }
    return {"csv": (site.inputs / "lesson0.csv").read_bytes()} | {
        k: text.encode() for k, text in texts.items()
    }


def run_capped(arguments):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    # Each BLAS thread sets address space aside, so the cap would otherwise depend on the machine.
    process = start(arguments, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    _, messages = process.communicate(timeout=6 * CPU_SECONDS)
    assert process.returncode in (0, 1)
    assert "Traceback" not in messages
    assert "Warning" not in messages
    assert [line for line in messages.splitlines() if UNFORESEEN.search(line)] == []


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_a_thousand_mutated_inputs(tmp_path):
    site, rng = Site(tmp_path, 1), random.Random(0)
    sources, sheet, shelf = originals(site), site.sheet.read_bytes(), tmp_path / "shelf"
    shelf.mkdir()
    for number in range(1000):
        if number % 10:
            suffix = rng.choice(list(sources))
            (site.inputs / f"m{number}.{suffix}").write_bytes(mutated(sources[suffix], rng))
            (shelf / f"m{number}.txt").write_bytes(sheet)
        else:
            (site.inputs / f"m{number}.txt").write_bytes(sources["txt"])
            (shelf / f"m{number}.txt").write_bytes(mutated(sheet, rng))
    (shelf / "sheet.txt").write_bytes(sheet)
    site.sheet, before = shelf, contents(site.inputs)

    run_capped(site.command("--workers", 1))

    done = {name for name, status in site.statuses.items() if status == "done"}
    assert set(site.statuses.values()) == {"done", "failed"}
    assert len(site.statuses) > 1000
    assert "lesson0" in done
    assert len(done) > 300
    assert {path.stem for path in (site.out / "lines").iterdir()} == done
    assert {row["lesson"] for row in rows(site.out / "segments.csv")} == done
    assert contents(site.inputs) == before
