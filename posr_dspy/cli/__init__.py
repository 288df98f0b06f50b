"""Thin commands over the public API. Each module has `add_arguments` and `execute`."""
