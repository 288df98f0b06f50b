"""Many lessons: in memory (`outcomes.py`), or into a folder that can be resumed (`run.py`)."""
