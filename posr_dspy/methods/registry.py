"""Method names. A class is imported only when its name is asked for."""

import inspect
import pkgutil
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

    Any of the names may be an import path, `package.module:Class`. Each setting, and `domain`,
    goes to every class whose constructor names it.
    """
    first, plus, second = name.partition("+")
    if plus:
        segmenter = None if first == "gold" else _find(first, SEGMENTERS, "segmenter")
        classes = [segmenter, _find(second, RETRIEVERS, "retriever")]
    else:
        classes = [_find(name, JOINT_METHODS, "method")]
    if unknown := set(settings).difference(*(_parameters(cls) for cls in classes if cls)):
        raise UsageError(f"The method {name} has no setting {min(unknown)!r}. Leave it out.")
    offered = {"domain": domain, **settings}
    parts: list[Any] = [
        cls and cls(**{key: offered[key] for key in _parameters(cls) & offered.keys()}) for cls in classes
    ]
    return Pipeline(*parts) if plus else parts[0]


def _parameters(cls: Any) -> set[str]:
    return set(inspect.signature(cls.__init__).parameters)


def _find(name: str, known: dict[str, str], role: str) -> Any:
    if name in known:
        return pkgutil.resolve_name(f"posr_dspy.methods.{known[name]}")
    if ":" not in name:
        pairs = ", SEGMENTER+RETRIEVER" if known is JOINT_METHODS else ""
        raise UsageError(f"There is no {role} {name!r}. Use {', '.join(known)}{pairs} or module:Class.")
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UsageError(f"The {role} {name} could not be imported ({error}). Check the path.") from error
    if not (isinstance(found, type) and issubclass(found, dspy.Module)):
        raise UsageError(f"The {role} {name} is not a dspy.Module class. Subclass one from posr_dspy.")
    return found
