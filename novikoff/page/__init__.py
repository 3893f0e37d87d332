"""The local page: a small server, the processes that compute for it, and plain files for the browser."""
