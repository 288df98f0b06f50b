"""Split a transcript into segments and link each to its worksheet problem, agenda item or slide."""
