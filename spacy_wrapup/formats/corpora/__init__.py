"""The formats of annotated corpora."""
