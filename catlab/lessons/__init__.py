"""Lessons of many steps: their files, and the figures that their sentences are made with."""
