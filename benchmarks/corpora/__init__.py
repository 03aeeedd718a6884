"""Converters from public corpora, as they are published, to our documents."""
