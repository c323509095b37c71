"""A module per command, with `add_flags` and `run`. Its docstring is the command's help.

Slow libraries are imported inside `run`, so that one command does not wait for another's.
"""
