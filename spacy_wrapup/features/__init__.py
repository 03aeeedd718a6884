"""Named feature templates. The numbers in one are part of its definition, and never change."""

from spacy_wrapup.features import (
    edges,
    forms,
    heads,
    nodes,
    pairs,
    records,
    replies,
    rivals,
    states,
    syntax,
    texts,
    topics,
)

# Importing them registers their templates.
__all__ = [
    "edges",
    "forms",
    "heads",
    "nodes",
    "pairs",
    "records",
    "replies",
    "rivals",
    "states",
    "syntax",
    "texts",
    "topics",
]
