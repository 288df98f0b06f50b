"""Driving a DSPy optimiser on any module, within a budget and in private. Start at `optimize.py`."""
