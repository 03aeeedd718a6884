"""From a PDF to its text: its pieces, their order, the furniture of pages, and the flow."""
