"""Calling a language model safely: price, cap, cache, retries and batch files. Start at `model.py`."""
