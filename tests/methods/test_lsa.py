import json

import numpy as np
import pytest

from posr_dspy.cli.main import main
from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.files import write_csv
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import INFORMAL
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.methods.lsa.index import Index
from posr_dspy.methods.lsa.tagging import ActTagger
from posr_dspy.methods.lsa.terms import collocations, noun_chunks
from posr_dspy.programs.program import load_program
from posr_dspy.readers.studies.collections import Utterance
from tests.synthetic import make_lesson

DOCUMENTS = ["car engine wheel", "automobile engine wheel", "rose petal garden", "tulip petal garden"]


def test_lsa_finds_a_document_that_shares_no_word_with_the_query():
    assert Index(DOCUMENTS, None).similarities(["car"])[0, 1] == 0
    assert Index(DOCUMENTS, 2).similarities(["car"])[0] == pytest.approx([1, 1, 0, 0], abs=1e-6)


def test_more_dimensions_than_documents_gives_those_that_they_span():
    index = Index([*DOCUMENTS, DOCUMENTS[0], ""], 500)
    assert index.space.dimensions == 4
    assert index.similarities(DOCUMENTS) == pytest.approx(
        Index([*DOCUMENTS, DOCUMENTS[0], ""], None).similarities(DOCUMENTS)
    )
    assert not index.similarities(["unheard of", ""]).any()


def test_no_dimensions_or_no_words_is_refused():
    with pytest.raises(UsageError, match="0 dimensions"):
        Index(DOCUMENTS, 0)
    with pytest.raises(InputError, match="no words"):
        Index(["", "the of"])


def test_pairs_are_words_that_share_a_chunk_more_often_than_chance():
    chunks = noun_chunks("The solid fuel rocket is bigger than a solid booster rocket.")
    assert chunks == [["solid", "fuel", "rocket"], ["solid", "booster", "rocket"]]
    assert collocations(chunks + [["garden"]] * 30) == {("rocket", "solid")}
    assert not collocations(chunks + [["solid"], ["rocket"]] * 15)


def test_feature_lsa_tells_apart_what_has_the_same_words():
    texts = ["A red apple and a green door.", "A green apple and a red door."] * 2 + ["A wall."] * 200
    plain, featured = (
        Index(texts, pairs=pairs).similarities(["the green apple"])[0] for pairs in (False, True)
    )
    assert plain[1] == pytest.approx(plain[0])
    assert featured[1] > featured[0] + 0.1
    tagged = Index(["okay", "okay"], tags=[["tutor"], ["student"]])
    assert tagged.similarities(["okay"], [["student"]]).argmax() == 1


def dialogue(place):
    return [
        Utterance("g", f"go left at the {place}", "instruct"),
        Utterance("f", "yes", "acknowledge"),
        Utterance("g", f"do you have a {place}", "query"),
        Utterance("f", "yes", "reply"),
    ]


def test_the_predicted_previous_act_settles_what_the_words_cannot():
    train = [dialogue(place) for place in ("mill", "lake", "farm", "well", "fort")]
    turns = [(u.speaker, u.text) for u in dialogue("bridge")]
    assert ActTagger(train, ["previous"]).tag(turns) == ["instruct", "acknowledge", "query", "reply"]
    by_words = ActTagger(train, []).tag(turns)
    assert by_words[::2] == ["instruct", "query"] and by_words[1] == by_words[3]


@pytest.mark.parametrize("name", ["lsa", "flsa"])
def test_the_built_in_retrievers_link_the_worksheets_problems(name):
    lesson = make_lesson(1)
    program = load_program(f"gold+{name}")
    found = program(transcript=lesson.transcript, reference=lesson.reference, starts=lesson.gold.starts)
    assert [s.link.item_id for s in found.segmentation.segments] == [
        s.link.item_id for s in lesson.gold.segments
    ]
    wordless = {
        "transcript": Transcript(lines=[Line(text="")]),
        "reference": Reference(items=[Item(id="1", text="?")]),
    }
    assert program(**wordless, starts=[0]).segmentation.line_links == [INFORMAL]


def test_only_flsa_hears_an_items_number():
    reference = Reference(items=[Item(id="8", text="ponds"), Item(id="9", text="ladders")])
    lsa, flsa = (load_program(f"gold+{name}").module.retriever for name in ("lsa", "flsa"))
    assert np.allclose(lsa.relevance(["Now Number 9."], reference), 0)
    assert flsa.relevance(["Now Number 9."], reference)[0, 1] > 0.2


@pytest.fixture
def collection(tmp_path):
    write_csv(tmp_path / "docs.csv", ["id", "text"], enumerate(DOCUMENTS))
    write_csv(tmp_path / "queries.csv", ["id", "text"], [("a", "car"), ("b", "never judged")])
    write_csv(
        tmp_path / "qrels.csv", ["query_id", "doc_id", "grade"], [("a", 0, 1), ("a", 1, 2), ("a", 2, -1)]
    )
    return tmp_path


def test_the_command_reports_each_method(collection, capsys):
    assert main(["lsa", "--data", str(collection), "--dimensions", "2", "--depth", "2", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert {name: (row["r_precision"], row["recall"]) for name, row in figures.items()} == {
        "tfidf": (0.5, 0.5),
        "lsa": (1, 1),
        "flsa": (1, 1),
    }
    assert figures["tfidf"]["map"] == 0.75 and figures["lsa"]["vocabulary_growth"] == 1
    assert main(["lsa", "--data", str(collection)]) == 0
    assert "r_precision" in capsys.readouterr().out


def test_the_command_tags_dialogue_acts(tmp_path, capsys):
    for split, places in {"train": ["mill", "lake", "farm", "well"], "test": ["bridge"]}.items():
        rows = [(place, u.speaker, u.text, u.act) for place in places for u in dialogue(place)]
        write_csv(tmp_path / f"{split}.csv", ["dialogue", "speaker", "text", "act"], rows)
    assert main(["lsa", "--data", str(tmp_path), "--json"]) == 0
    accuracy = {name: row["accuracy"] for name, row in json.loads(capsys.readouterr().out).items()}
    assert (accuracy["majority"], accuracy["words"], accuracy["words+speaker+previous"]) == (0.25, 0.75, 1)


def test_the_command_names_what_is_wrong_with_a_folder(collection, capsys):
    write_csv(collection / "qrels.csv", ["query_id", "doc_id"], [("a", 0), ("a", 77)])
    assert main(["lsa", "--data", str(collection)]) == main(["lsa", "--data", str(collection / "none")]) == 1
    errors = capsys.readouterr().err
    assert "qrels.csv, row 3" in errors and "docs.csv" in errors
