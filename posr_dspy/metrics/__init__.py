"""How close a segmentation is to the labels, in NumPy. `score` gives every metric for one lesson."""

from posr_dspy.metrics.catalogue import METRICS, Metric, metric_named
from posr_dspy.metrics.scoring import Formulas, score, worst_score

__all__ = ["METRICS", "Formulas", "Metric", "metric_named", "score", "worst_score"]
