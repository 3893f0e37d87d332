"""The ways in which a job can end, which every package shares: a status, bad input, or a spent budget."""
