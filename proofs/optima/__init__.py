"""Minima and maxima. All here proposes; what is called proved was proved by the judge."""
