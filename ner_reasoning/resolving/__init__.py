"""From the entities that were found to every mention, and who is who. It needs no model."""
