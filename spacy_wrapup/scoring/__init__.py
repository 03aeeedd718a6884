"""Precision, recall and F1 of records against answer keys."""
