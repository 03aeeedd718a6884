"""Cleaning, layout and words of a text, with no word of any language."""
