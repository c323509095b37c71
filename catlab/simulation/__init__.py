"""The simulation: its settings, data sets, run, and what is said and shown of it."""
