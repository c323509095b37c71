"""One column: how it is read and judged, and what every kind of column builds on."""
