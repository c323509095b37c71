"""From vectors back to cells."""
