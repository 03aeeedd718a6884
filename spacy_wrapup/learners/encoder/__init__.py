"""The optional pretrained encoder."""
