"""Schemas, records and concept nodes: plain data, with no spaCy."""
