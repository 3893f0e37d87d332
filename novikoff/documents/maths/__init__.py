"""The mathematics in a document is LaTeX. It is parsed once, and every other form comes from that tree."""
