"""Rankers and word similarities for `configs/`. spaCy loads this often, so it imports late."""
