"""Finding people's words and names in instructions that a model has written."""

import re
from collections.abc import Iterable, Sequence

from posr_dspy.core.words import STOPWORDS

RUN = 6
"""This many words in a row that also stand in the private text are a quotation."""
MARKED_RUN = 4
"""Between quotation marks, fewer words are enough."""
REMOVED = "[…]"

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+(?:['’][^\W_]+)?")
_MARKED = re.compile(r"""["“«`][^"“”«»`\n]+["”»`]|(?<!\w)['‘][^\n]+?['’](?!\w)""")
_ROLES = {"tutor", "teacher", "student", "students", "speaker", "guest", "host", "user", "unknown"}


class Quotations:
    """Takes runs of `texts` out of instructions, with `names` and the names spoken in the texts.

    What `public` already says may stay.
    """

    def __init__(self, texts: Sequence[str], names: Iterable[str] = (), public: str = "") -> None:
        self._private = "\n".join(_spaced(_WORD.findall(text)) for text in texts)
        self._public = _spaced(_WORD.findall(public))
        self._names = {
            part
            for name in [*names, *_spoken_names(" . ".join(texts))]
            for part in _spaced(_WORD.findall(name)).split()
            if len(part) > 1 and not part.isdigit() and f" {part} " not in self._public
        }.difference(STOPWORDS, _ROLES)

    def remove(self, instructions: str) -> str:
        found = list(_WORD.finditer(instructions))
        private = self._in_runs([word[0] for word in found], RUN)
        for marked in _MARKED.finditer(instructions):
            inside = [
                index for index, word in enumerate(found) if marked.start() < word.start() < marked.end()
            ]
            private |= {inside[index] for index in self._in_runs([found[i][0] for i in inside], MARKED_RUN)}
        private |= {index for index, word in enumerate(found) if self._is_name(word[0])}

        kept, position = [], 0
        for index in sorted(private):
            if index - 1 not in private:
                kept += [instructions[position : found[index].start()], REMOVED]
            position = found[index].end()
        return "".join([*kept, instructions[position:]])

    def _in_runs(self, words: Sequence[str], length: int) -> set[int]:
        runs = {start: _spaced(words[start : start + length]) for start in range(len(words) - length + 1)}
        quoted = [start for start, run in runs.items() if run in self._private and run not in self._public]
        return {start + offset for start in quoted for offset in range(length)}

    def _is_name(self, word: str) -> bool:
        # "Mark" may be a child; "mark" is a verb.
        return not word.islower() and _spaced([word]).strip().removesuffix("'s") in self._names


def _spoken_names(text: str) -> set[str]:
    """Words that have a capital inside a sentence, and are never written without one."""
    capitalised = {word for word in re.findall(r"(?<=[\w,] )\w+", text) if word.istitle()}
    ordinary = set(re.findall(r"\w+", text))
    return {word for word in capitalised if word.lower() not in ordinary}


def _spaced(words: Iterable[str]) -> str:
    """Words in one spelling, with a space on both sides of each, so that `in` finds whole words only."""
    return f" {' '.join(words)} ".casefold().replace("’", "'")
