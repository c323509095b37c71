"""A module for each kind of job, with its frozen spec class."""
