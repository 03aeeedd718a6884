"""Classifiers, and cross-fitting by document."""
