"""From a file's bytes, or a frame, to cells of text."""
