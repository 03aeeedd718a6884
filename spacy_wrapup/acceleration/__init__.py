"""All that depends on the internals of spaCy or Thinc."""
