"""Statistics that know nothing of lessons: intervals, log odds and tests."""
