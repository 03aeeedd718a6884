"""Reasons as sentences. Each states a fact of the text, of training or of a decision."""
