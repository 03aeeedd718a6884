"""Long extraction runs: in order, resumable, on one machine or many."""
