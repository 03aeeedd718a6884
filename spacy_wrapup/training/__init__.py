"""Fits every component on one parse and one split into folds."""
