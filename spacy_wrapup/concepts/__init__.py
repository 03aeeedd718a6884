"""Concept nodes, and the referents that they mention."""
