"""Referents: the mentions that speak of one thing."""
