"""From the files that people have to transcripts, references, labels and lessons."""

from posr_dspy.readers.options import ReadOptions
from posr_dspy.readers.references.read import read_reference
from posr_dspy.readers.transcripts.read import read_transcript

__all__ = ["ReadOptions", "read_reference", "read_transcript"]
