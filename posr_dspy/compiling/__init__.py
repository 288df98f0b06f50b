"""Fitting methods and optimising their prompts. Start at `compiler.py`."""
