"""The simulation: its settings, worlds, run and lessons."""
