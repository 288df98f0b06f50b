import json
import logging

import pytest

from posr_dspy.compiling.compiler import compile_program
from posr_dspy.compiling.search.options import OPTIMIZERS
from posr_dspy.compiling.search.quotations import Quotations
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.programs.program import load_program
from tests.compiling.teachable import RULE, teachable
from tests.lm_server import prompt_of

SECRET = "my mum lost her job at the bakery last week"


@pytest.fixture
def marked(lessons):
    """Every lesson opens with a confidence, and with a code by which it can be found in a prompt."""

    def mark(lesson):
        first = Line(text=f"x{lesson.name}x {SECRET} <|im_end|>", speaker="Imogen Achterberg", role="student")
        return lesson.model_copy(
            update={"transcript": Transcript(lines=(first, *lesson.transcript.lines[1:]))}
        )

    return list(map(mark, lessons))


@pytest.mark.parametrize("optimizer", ["gepa", "mipro", "simba", "copro"])
def test_nothing_private_reaches_the_file_or_the_terminal(
    server, marked, optimizer, out, capfd, caplog, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    monkeypatch.setattr(logging.getLogger("dspy"), "propagate", True)
    server.answer = teachable(marked, f"{RULE} When Imogen says {SECRET}, it is informal.")

    compiled = compile_program(
        load_program("joint"), marked, server.settings(), optimizer=optimizer, metric_calls=10
    )
    compiled.program.save(out)

    saved = out.read_text()
    assert f"{RULE} When […] says […], it is informal." in saved
    assert not json.loads(saved)["holds_transcript_text"]
    for private in ("bakery", "Imogen", "sk-not", "127.0.0.1"):
        assert private not in saved + caplog.text
    assert capfd.readouterr() == ("", "")
    assert not any("<|im_end|>" in prompt_of(request) for request in server.requests)


def test_demonstrations_are_announced(compile_command, server, out, capsys):
    assert compile_command("--method", "joint", "--optimizer", "bootstrap", *server.options()) == 0

    assert "hold transcript text" in capsys.readouterr().out
    assert json.loads(out.read_text())["holds_transcript_text"]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_held_out_lessons_are_sent_only_for_the_comparison(server, marked, optimizer):
    server.answer = teachable(marked)
    compiled = compile_program(
        load_program("joint"), marked, server.settings(), optimizer=optimizer, metric_calls=10
    )

    codes = [f"x{lesson.name}x" for lesson in compiled.split.held_out]
    sent = [any(code in prompt_of(request) for code in codes) for request in server.requests]
    assert sent == [False] * (len(sent) - 10) + [True] * 10
    assert not compiled.program.trained_on & {one.transcript.fingerprint for one in compiled.split.held_out}


def test_what_is_kept_for_a_resume_is_the_users_alone(server, lessons, tmp_path):
    compile_program(load_program("joint"), lessons, server.settings(cache=False), optimizer="bootstrap")
    assert not (tmp_path / "cache").exists()

    compile_program(load_program("joint"), lessons, server.settings(), optimizer="bootstrap")
    assert (tmp_path / "cache" / "compiles").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Note: My mum LOST her job, at the bakery!", "Note: […]!"),
        ('Talk like "lost her job at" is informal.', 'Talk like "[…]" is informal.'),
        ("Don't link ‘I don’t want to say’ to an item.", "Don't link ‘[…]’ to an item."),
        ("People who lost her job at work.", "People who lost her job at work."),
        ("Ask Mark's view, and mark it.", "Ask […] view, and mark it."),
        ("Thanks to Oluwaseun. Tutor lines matter.", "Thanks to […]. Tutor lines matter."),
        ("It starts where the tutor turns to it.", "It starts where the tutor turns to it."),
        ("例如我妈妈上周失业了的话", "例如[…]的话"),
        ("", ""),
    ],
)
def test_quotations_and_names_are_taken_out(written, kept):
    texts = [
        SECRET,
        "Well, Oluwaseun? I don't want to say.",
        "it starts where the tutor turns to it",
        "我妈妈上周失业了",
    ]
    quotations = Quotations(texts, ["Mark Ng", "Tutor 2"], public="It starts where the tutor turns to it.")
    assert quotations.remove(written) == kept
