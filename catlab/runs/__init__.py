"""A finished run as the pages read it: its labels, maps, decoder and the visitor's choices."""
