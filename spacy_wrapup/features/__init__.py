"""Named feature templates. A released template never changes what it computes."""
