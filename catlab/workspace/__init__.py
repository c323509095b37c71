"""What joins the features for a visitor: tables, runs and sharing."""
