"""First labels, what to label next, and corrections."""
