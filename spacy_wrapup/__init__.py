"""Turn documents into linked records with spaCy."""
