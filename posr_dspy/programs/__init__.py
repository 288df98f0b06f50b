"""Programs: a method with what it has learned, its file format, and the built-in ones."""
