"""What was tried on dev, and the controls. None of it is installed, or public."""
