"""Comparing two groups of tutors, problem by problem (Kim, Chae and Glass)."""
