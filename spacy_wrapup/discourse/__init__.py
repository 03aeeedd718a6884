"""The six Wrap-Up stages, from referents to linked records."""
