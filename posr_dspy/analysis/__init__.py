"""What segments are for: time use, chapters, language, explanations and comparisons of tutors."""
