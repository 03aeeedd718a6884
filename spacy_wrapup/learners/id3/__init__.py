"""The learner of Soderland and Lehnert (1994)."""
