"""Test collections: documents with judged queries, as MED and Cranfield, and dialogue acts, as MapTask."""

from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.readers.studies.cells import required_labels
from posr_dspy.readers.tables import read_table


@dataclass(frozen=True)
class Collection:
    """Texts by id, and the ids of the documents that are relevant to each judged query."""

    documents: dict[str, str]
    queries: dict[str, str]
    relevant: dict[str, set[str]]


@dataclass(frozen=True)
class Utterance:
    speaker: str
    text: str
    act: str


def read_collection(folder: str | Path) -> Collection:
    """Read `docs.csv` and `queries.csv` (id, text) and `qrels.csv` (query_id, doc_id, optional relevance)."""
    folder = Path(folder)
    documents, queries = _texts(folder / "docs.csv"), _texts(folder / "queries.csv")
    sheet = read_table(folder / "qrels.csv", expect=("query_id", "doc_id"))
    column = sheet.find("relevance", "grade", "score")
    grades = [1] * len(sheet.rows) if column is None else sheet.numbers(column)
    pairs = zip(required_labels(sheet, "query_id"), required_labels(sheet, "doc_id"), grades, strict=True)
    relevant: dict[str, set[str]] = {}
    for row, (query, document, grade) in enumerate(pairs):
        if query not in queries or document not in documents:
            raise sheet.error(row, "its query or document is not in the collection", "Check the ids")
        if grade is not None and grade > 0:
            relevant.setdefault(query, set()).add(document)
    if not relevant:
        raise InputError.at(sheet.source, "no document is judged relevant", "Give some a grade above 0")
    return Collection(documents, queries, relevant)


def read_dialogues(path: str | Path) -> list[list[Utterance]]:
    """Read a table with the columns dialogue, speaker, text and act, in spoken order."""
    sheet = read_table(path, expect=("dialogue", "speaker", "text", "act"))
    speakers, acts = required_labels(sheet, "speaker"), required_labels(sheet, "act")
    utterances = map(Utterance, speakers, sheet.cells(sheet.require("text")), acts)
    dialogues: dict[str, list[Utterance]] = {}
    for name, utterance in zip(required_labels(sheet, "dialogue"), utterances, strict=True):
        dialogues.setdefault(name, []).append(utterance)
    return list(dialogues.values())


def _texts(path: Path) -> dict[str, str]:
    sheet = read_table(path, expect=("id", "text"))
    texts: dict[str, str] = {}
    for row, (name, text) in enumerate(
        zip(required_labels(sheet, "id"), sheet.cells(sheet.require("text")), strict=True)
    ):
        if name in texts:
            raise sheet.error(row, "an earlier row has the same id", "Give each row an id of its own")
        texts[name] = text
    return texts
