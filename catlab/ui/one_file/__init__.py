"""The Simulate page as one HTML file, which needs no server and no network."""
