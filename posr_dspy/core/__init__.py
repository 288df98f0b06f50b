"""The frozen types and the errors that every other part shares. Imports nothing else of the project."""
