"""Lessons in the app: the panel beside a page, and the pages that list them."""
