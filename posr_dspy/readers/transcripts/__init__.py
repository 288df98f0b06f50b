"""One module for each family of transcript formats. `read.py` chooses among them."""
