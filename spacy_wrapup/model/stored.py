"""Keys of `Doc.user_data`. What they hold is plain data, so it survives every way of saving a Doc.

A DocBin hands lists back as tuples: readers take either.
"""

# The document's `id`, `date`, `meta` and `reviewed`, each only where it is known.
DOCUMENT = "wrapup.document"
# The text as the parser reads it. It has the same length, so offsets agree.
RESTORED_TEXT = "wrapup.restored_text"
# The (start, end) of each passage that records are drawn from. Absent where that is the whole text.
PASSAGES = "wrapup.passages"
# In a Doc that has words only in and round its passages: the (start, end) of those excerpts.
EXCERPTS = "wrapup.excerpts"
SVO = "wrapup.svo"
# Dicts with `pattern`, `start`, `end`, `negated`, `subject` and `object`. The last two are None or
# (start, end, head), in characters.
MATCHES = "wrapup.matches"
# A dict with `relevant`, `relevance` and `sentences`, among others.
RELEVANCE = "wrapup.relevance"
NODES = "wrapup.nodes"
REFERENTS = "wrapup.referents"
# `Record.to_dict()` of each record: our output, or the answer key on a reference Doc.
RECORDS = "wrapup.records"
# The chance that the least sure decision about those records is right.
CERTAINTY = "wrapup.certainty"
