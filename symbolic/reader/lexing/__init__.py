"""Text to tokens with positions: macros are expanded, and what only shapes the page is taken out."""
