"""Retrievers that score every item against a segment's talk, and link it if the best is good enough."""
