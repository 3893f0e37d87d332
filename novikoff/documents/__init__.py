"""One document model, and the printers that turn it into each format."""
