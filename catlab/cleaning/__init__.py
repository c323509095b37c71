"""The checks that need no model: they count, and compare a cell with the rest of its table."""
