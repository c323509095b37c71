"""Category encoders, and the one registry of encodings."""
