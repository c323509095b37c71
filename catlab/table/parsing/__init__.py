"""What a cell's text spells: a number, a date, a duration, a list or words."""
