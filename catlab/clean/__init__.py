"""Checking a table's cells, and filling its blanks."""
