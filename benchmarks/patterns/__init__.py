"""Pattern learning: filtering scores, draft records and speed."""
