"""One loop over the lines of a piece of work: each gets a role, and each claim a verdict under what came before."""
