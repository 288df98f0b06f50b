"""Plain word lists, for the methods and analyses that count words. No download is needed."""

import re

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")

STOPWORDS = frozenset(
    """
    a about above after again all also am an and any are aren't as at be because been before being below
    between both but by can can't could did didn't do does doesn't doing don't down during each few for from
    had has have having he her here hers him his how i i'd i'll i'm i've if in into is isn't it it's its
    itself just let's me more most my no nor not now of off on once only or other our ours out over own same
    she should so some such than that that's the their them then there there's these they they're this those
    through to too under until up very was wasn't we we'll we're we've were what what's when where which
    while who whom why will with won't would you you'll you're you've your yours
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """The lower-case words and numbers of `text`."""
    return _WORD.findall(text.lower().replace("’", "'"))
