"""Files that hold documents."""
