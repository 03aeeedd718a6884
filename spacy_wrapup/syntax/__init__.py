"""Sentence analysis: letter case, clauses and extraction patterns."""
