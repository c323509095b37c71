"""The runs folder, the queue and the workers. They know no feature."""
