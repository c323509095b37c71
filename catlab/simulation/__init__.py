"""The simulation: its settings, data sets, run and lessons."""
