"""SVO patterns, learned from a few seeds and unlabelled text."""
