"""The shape of a quote at each stage: its file, its draft, its document and its JSON."""
