"""Scoring methods on labelled lessons. This imports nothing, since every pytest run loads the plugin."""
