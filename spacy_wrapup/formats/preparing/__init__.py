"""What comes before training: drafting a schema, and checking keys against their texts."""
