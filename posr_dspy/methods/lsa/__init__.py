"""Latent semantic analysis, and Feature LSA, which adds synthetic words to each bag of words."""
