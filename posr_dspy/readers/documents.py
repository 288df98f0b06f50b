"""The running text of a text, Markdown or Word file."""

import re
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.readers import limits
from posr_dspy.readers.files import read_text
from posr_dspy.readers.markdown import plain_text
from posr_dspy.readers.word import word_text

_SAVE_AS = {
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages", ".gdoc", ".html", ".htm"], "Save it as .docx or .txt"),
    **dict.fromkeys([".xls", ".ods", ".numbers", ".gsheet"], "Save it as .xlsx or .csv"),
    **dict.fromkeys([".ppt", ".odp", ".key", ".gslides"], "Save it as .pptx or PDF"),
    **dict.fromkeys([".mp3", ".mp4", ".m4a", ".wav", ".mov"], "Give the recording's transcript"),
    **dict.fromkeys([".pdf", ".pptx", ".png", ".jpg"], "Export the transcript as text, captions or a table"),
}


def document_text(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise InputError.at(path, f"a {suffix} file is not read here", _SAVE_AS[suffix])
    text = word_text(path) if suffix == ".docx" else read_text(path)
    limits.TEXT_LINES.check(text.count("\n"), path)
    if re.match(r"\s{0,99}(<!doctype|<html|<\?xml|\{\\rtf|%PDF|\[?\s{0,9}\{\s{0,9}\")", text, re.I):
        remedy = "Export it again, or give it the ending of its real format"
        raise InputError.at(path, "it holds a web page, JSON or other markup instead of plain text", remedy)
    # Invisible marks come with text copied from chats, colours from terminals.
    text = (
        re.sub("[\u200b\u200e\u200f\ufeff]|\x1b\\[[0-9;]{0,20}m", "", text)
        .replace("\u202f", " ")
        .replace("\xa0", " ")
    )
    return plain_text(text) if suffix in (".md", ".markdown") or re.search(r"^\*\*\w", text, re.M) else text
