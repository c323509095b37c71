"""The kinds of column, and the building blocks that they share."""
