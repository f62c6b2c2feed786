"""Makes first labels, chooses what to label next, and saves corrections."""
