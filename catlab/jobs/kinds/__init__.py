"""A module for each kind of job, named after it, with that kind's frozen spec class."""
