"""What is claimed and why it holds: the proof kernel, theorems, strategies and properties."""
