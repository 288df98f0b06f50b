"""The POSR paper's segmenters that need no language model. None of them looks at the reference."""
