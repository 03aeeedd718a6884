"""Thin spaCy wrappers."""
