"""Answer keys, aligned to their texts."""
