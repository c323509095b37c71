"""Comparing encodings on a user's own table."""
