"""`wrapup review`: correcting drafts in a browser, while the pipeline learns from that."""
