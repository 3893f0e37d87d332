"""Plots. Each is a Matplotlib figure made without pyplot, so that drawing one changes no global state."""
