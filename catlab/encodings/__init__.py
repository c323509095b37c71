"""Category encoders, the simulation, and the comparison on a user's own table."""
