"""Method names. A class is imported only when its name is asked for."""

import inspect
import pkgutil
import sys
from typing import Any

import dspy

from posr_dspy.core.errors import UsageError
from posr_dspy.core.reference import Domain
from posr_dspy.methods.pipeline import Pipeline

JOINT_METHODS = {
    "local": "local.module:Local",
    "review": "lm.review:Review",
    "joint": "lm.joint:Joint",
}
SEGMENTERS = {
    "top10": "segmenters.boundary_words:Top10",
    "top20": "segmenters.boundary_words:Top20",
    "texttiling": "segmenters.texttiling:TextTiling",
    "topic": "segmenters.topic:Topic",
    "stage-avg": "segmenters.stage:StageAverage",
    "stage-max": "segmenters.stage:StageMaximum",
    "lm": "lm.segmenter:LMSegmenter",
}
RETRIEVERS = {
    "jaccard": "retrievers.jaccard:Jaccard",
    "tfidf": "retrievers.tfidf:TfIdf",
    "bm25": "retrievers.bm25:BM25",
    "colbert": "retrievers.colbert:ColBERT",
    "lsa": "retrievers.lsa:LSA",
    "flsa": "retrievers.lsa:FLSA",
    "lm": "lm.retriever:LMRetriever",
}


def build_method(name: str, domain: Domain = "lesson", **settings: Any) -> dspy.Module:
    """A new, unfitted method: a joint one, or `SEGMENTER+RETRIEVER`.

    Any of the names may be an import path, `package.module:Class`. Each setting, the `domain`
    and the whole `method` name go to every class whose constructor names them.
    """
    if unknown := set(settings) - settings_of(name):
        raise UsageError(f"The method {name} has no setting {min(unknown)!r}. Leave it out.")
    offered = {**settings, "domain": domain, "method": name}
    parts: list[Any] = [
        cls and cls(**{key: offered[key] for key in _parameters(cls) & offered.keys()})
        for cls in _classes(name)
    ]
    return Pipeline(*parts) if len(parts) == 2 else parts[0]


def settings_of(name: str) -> set[str]:
    """The settings that the named method takes."""
    return {key for cls in _classes(name) if cls for key in _parameters(cls)} - {"self", "domain", "method"}


def _classes(name: str) -> list[Any]:
    first, plus, second = name.partition("+")
    if not plus:
        if name in SEGMENTERS or name in RETRIEVERS:
            pair = f"{name if name in SEGMENTERS else 'texttiling'}+{name if name in RETRIEVERS else 'bm25'}"
            raise UsageError(f"{name} is half of a method. Give a segmenter and a retriever, as in {pair}.")
        return [_find(name, JOINT_METHODS, "method")]
    segmenter = None if first == "gold" else _find(first, SEGMENTERS, "segmenter")
    return [segmenter, _find(second, RETRIEVERS, "retriever")]


def _parameters(cls: Any) -> set[str]:
    return set(inspect.signature(cls.__init__).parameters)


def _find(name: str, known: dict[str, str], role: str) -> Any:
    if name in known:
        return pkgutil.resolve_name(f"posr_dspy.methods.{known[name]}")
    if ":" not in name:
        pairs = ", SEGMENTER+RETRIEVER (such as texttiling+bm25)" if known is JOINT_METHODS else ""
        raise UsageError(f"There is no {role} {name!r}. Use {', '.join(known)}{pairs} or module:Class.")
    if "" not in sys.path:
        sys.path.append("")  # The `posr` script, unlike `python`, does not look in the current folder.
    try:
        found = pkgutil.resolve_name(name.replace(".py:", ":"))
    except (ImportError, AttributeError, ValueError) as error:
        raise UsageError(f"The {role} {name} could not be imported ({error}). Check the path.") from error
    if not (isinstance(found, type) and issubclass(found, dspy.Module)):
        raise UsageError(f"The {role} {name} is not a dspy.Module class. Subclass one from posr_dspy.")
    return found
