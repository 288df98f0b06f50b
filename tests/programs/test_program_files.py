import json
import sys

import dspy
import pytest

from posr_dspy.core.errors import ProgramError
from posr_dspy.programs.program import Program, load_program, open_program
from tests.synthetic import make_lesson

OWN_METHOD = """
import dspy

class Own(dspy.Module):
    def __init__(self):
        self.think = dspy.ChainOfThought("transcript -> segments")
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "program.json"


def save_edited(path, method, edit):
    load_program(method).save(path)
    contents = json.loads(path.read_text())
    edit(contents)
    path.write_text(json.dumps(contents))


def test_a_saved_program_gives_the_same_answer(path):
    program, lesson = load_program("local"), make_lesson()
    program.save(path)
    opened = open_program(path)

    assert opened.fingerprint == program.fingerprint
    assert opened.trained_on == program.trained_on
    inputs = (lesson.transcript, lesson.reference)
    assert opened(*inputs).segmentation == program(*inputs).segmentation


def test_dspys_load_reads_what_save_wrote(path):
    load_program("gold+jaccard").save(path)
    (program := Program("gold+jaccard")).load(path)
    assert program.module.retriever.is_fitted


def test_settings_and_prompts_are_kept_and_change_the_fingerprint(path):
    program = Program("review", share=0.5)
    before = program.fingerprint
    program.module.predict.signature = program.module.predict.signature.with_instructions("Check {this}.")
    program.save(path)
    opened = open_program(path)

    assert (opened.module.share, opened.module.predict.signature.instructions) == (0.5, "Check {this}.")
    assert len({before, opened.fingerprint, Program("review").fingerprint}) == 3


def test_parts_that_an_optimiser_marked_as_compiled_are_saved(path):
    program = load_program("lm+jaccard")
    program.module.segmenter.predict.demos = [dspy.Example(transcript="0 Hello", spans=[], extra="private")]
    program.module._compiled = program.module.segmenter._compiled = True
    program.save(path)
    opened = open_program(path)

    assert program.uses_lm and opened.module.retriever.is_fitted
    assert [demo.toDict() for demo in opened.module.segmenter.predict.demos] == [
        {"transcript": "0 Hello", "spans": []}
    ]


def test_a_bound_model_is_not_saved(path):
    program = Program("joint")
    program.set_lm(dspy.LM("openai/hidden", api_key="hidden", api_base="http://127.0.0.1/hidden"))
    program.save(path)
    assert "hidden" not in path.read_text()


@pytest.mark.parametrize("key", ["lm", "config"])
def test_a_file_cannot_set_up_a_model(path, key):
    save_edited(path, "joint", lambda contents: contents["prompts"]["module.predict"].update({key: {"n": 1}}))
    with pytest.raises(ProgramError, match="damaged"):
        open_program(path, trust=True)


def test_a_class_is_imported_only_with_trust(path, tmp_path, monkeypatch):
    (tmp_path / "own_method.py").write_text(OWN_METHOD)
    monkeypatch.syspath_prepend(tmp_path)
    Program("own_method:Own").save(path)
    del sys.modules["own_method"]

    with pytest.raises(ProgramError, match=r"own_method:Own.*--trust-program"):
        open_program(path)
    assert "own_method" not in sys.modules
    assert open_program(path, trust=True).uses_lm
    del sys.modules["own_method"]


@pytest.mark.parametrize(
    "settings", [{"signature": "wording.py"}, {"encoder": "somebody/model"}, {"anything": ["nested"]}]
)
def test_settings_that_could_name_code_need_trust(path, settings):
    save_edited(path, "joint", lambda contents: contents.update(settings=settings))
    with pytest.raises(ProgramError, match="--trust-program"):
        open_program(path)


def test_a_well_known_encoder_needs_no_trust(path):
    Program("topic+jaccard", encoder="all-mpnet-base-v2").save(path)
    assert open_program(path).settings == {"encoder": "all-mpnet-base-v2"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda contents: contents.update(version=2), "Upgrade posr-dspy"),
        (lambda contents: contents.update(method="joint"), "does not fit the method"),
        (lambda contents: contents.update(method="none"), "There is no method"),
        (lambda contents: contents.update(settings={"method": 1}), "does not fit the method"),
        (lambda contents: contents.pop("state"), "damaged"),
        (lambda contents: contents["state"]["module.retriever"].update(state={"threshold": 7}), "damaged at"),
    ],
)
def test_a_damaged_file_is_named(path, edit, message):
    save_edited(path, "gold+jaccard", edit)
    with pytest.raises(ProgramError, match=f"program.json: .*{message}"):
        open_program(path)


@pytest.mark.parametrize("contents", [b"", b"[]", b'{"format": "posr-pro', b"\x80\x04\x95", b"[" * 10_000])
def test_what_is_no_program_is_refused(path, contents):
    path.write_bytes(contents)
    with pytest.raises(ProgramError, match="not a program file"):
        open_program(path)


def test_a_file_saved_by_a_windows_editor_opens(path):
    Program("joint").save(path)
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert open_program(path).fingerprint == Program("joint").fingerprint
