"""Concept nodes: the mentions that may fill a slot."""
