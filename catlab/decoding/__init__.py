"""What the decoder is good for: rows back from vectors, new rows, blanks and odd cells."""
