"""Every way of segmenting and linking a transcript, each a dspy.Module. Start at `contract.py`."""
