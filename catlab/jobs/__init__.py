"""Background work: the store of runs, the queue, the workers and each visitor's workspace."""
