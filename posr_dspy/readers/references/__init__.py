"""Worksheets, agendas and slides. `read.py` chooses the reader; `outline.py` finds the items."""
