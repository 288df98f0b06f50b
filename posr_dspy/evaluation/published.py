"""Tables 2, 3, 4 and 7 of the POSR paper (Wang et al., Findings of EMNLP 2024), on its 270 test lessons.

Each figure is a mean and a standard deviation over lessons, written to the paper's own precision.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class PublishedTable:
    title: str
    metrics: tuple[str, ...]
    digits: int
    rows: dict[str, str]

    def figures(self, method: str) -> list[str]:
        return [figure.replace("±", " ± ") for figure in self.rows[method].split()]


JOINT = PublishedTable(
    "Table 2. Segmentation and retrieval together",
    ("line_srs", "time_srs", "cost_per_100"),
    2,
    {
        "Opus+Jaccard": "0.62±0.19 0.63±0.19 17.17±4.82",
        "Opus+TF-IDF": "0.63±0.22 0.63±0.22 17.17±4.82",
        "Opus+BM25": "0.51±0.23 0.52±0.23 17.17±4.82",
        "Opus+ColBERT": "0.50±0.23 0.50±0.23 17.17±4.82",
        "Opus+GPT-4": "0.87±0.13 0.88±0.13 54.22±15.14",
        "Opus+Haiku": "0.57±0.23 0.57±0.23 18.10±4.91",
        "Opus+Sonnet": "0.68±0.20 0.69±0.20 28.30±6.93",
        "Opus+Opus": "0.85±0.11 0.85±0.11 72.80±21.57",
        "POSR GPT-4": "0.88±0.12 0.89±0.11 11.71±2.71",
        "POSR Haiku": "0.60±0.22 0.60±0.22 0.35±0.08",
        "POSR Sonnet": "0.84±0.15 0.85±0.15 4.23±0.93",
        "POSR Opus": "0.88±0.11 0.89±0.11 21.08±4.62",
    },
)
SEGMENTATION = PublishedTable(
    "Table 3. Segmentation",
    ("line_pk", "time_pk", "line_windowdiff", "time_windowdiff"),
    2,
    {
        "Top-10": "0.58±0.04 0.28±0.16 1.00±0.01 1.00±0.00",
        "Top-20": "0.58±0.04 0.28±0.16 1.00±0.00 1.00±0.00",
        "TextTiling": "0.58±0.05 0.27±0.16 0.90±0.11 0.94±0.06",
        "Topic": "0.58±0.04 0.27±0.16 1.00±0.02 1.00±0.01",
        "Stage avg": "0.58±0.04 0.28±0.16 1.00±0.00 1.00±0.00",
        "Stage max": "0.58±0.04 0.28±0.16 1.00±0.00 1.00±0.00",
        "GPT-4": "0.20±0.10 0.25±0.17 0.33±0.09 0.52±0.15",
        "Haiku": "0.29±0.14 0.30±0.17 0.39±0.14 0.55±0.16",
        "Sonnet": "0.24±0.14 0.23±0.18 0.37±0.15 0.53±0.17",
        "Opus": "0.15±0.09 0.11±0.10 0.31±0.13 0.46±0.17",
        "POSR GPT-4": "0.16±0.01 0.18±0.17 0.32±0.09 0.53±0.17",
        "POSR Haiku": "0.24±0.10 0.22±0.13 0.35±0.11 0.51±0.17",
        "POSR Sonnet": "0.13±0.08 0.11±0.12 0.31±0.09 0.49±0.17",
        "POSR Opus": "0.13±0.08 0.12±0.13 0.28±0.10 0.44±0.17",
    },
)
SEGMENT_COUNT = PublishedTable(
    "Table 4. Difference in the number of segments",
    ("segment_diff",),
    2,
    {
        "Top-10": "236.84±75.98",
        "Top-20": "305.37±90.04",
        "TextTiling": "42.97±17.93",
        "Topic": "148.61±52.04",
        "Stage avg": "367.40±115.82",
        "Stage max": "371.27±118.84",
        "GPT-4": "-1.24±4.51",
        "Haiku": "0.73±4.90",
        "Sonnet": "2.86±5.50",
        "Opus": "4.82±5.86",
        "POSR GPT-4": "1.09±4.47",
        "POSR Haiku": "1.02±4.02",
        "POSR Sonnet": "3.67±3.80",
        "POSR Opus": "2.64±3.64",
    },
)
RETRIEVAL = PublishedTable(
    "Table 7. Retrieval on the labelled segments",
    ("retrieval_accuracy",),
    3,
    {
        "Jaccard": "0.644±0.196",
        "TF-IDF": "0.675±0.205",
        "BM25": "0.511±0.216",
        "ColBERT": "0.577±0.214",
        "GPT-4": "0.965±0.066",
        "Haiku": "0.688±0.255",
        "Sonnet": "0.863±0.164",
        "Opus": "0.947±0.091",
    },
)

NAMES = {
    "top10": "Top-10",
    "top20": "Top-20",
    "texttiling": "TextTiling",
    "topic": "Topic",
    "stage-avg": "Stage avg",
    "stage-max": "Stage max",
    "jaccard": "Jaccard",
    "tfidf": "TF-IDF",
    "bm25": "BM25",
    "colbert": "ColBERT",
}
"""The paper's name for each of our segmenters and retrievers that it has."""
