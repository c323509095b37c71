"""Reading tables, judging their columns, the built-in example, and exports."""
