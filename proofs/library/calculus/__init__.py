"""The trusted part, to be read in this order: `terms` (what can be said), `algebra` (what is equal) and `rules`."""
