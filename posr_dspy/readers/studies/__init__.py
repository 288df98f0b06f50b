"""Inputs of the companion studies: explanation banks, trials, test scores, episodes and test collections."""
