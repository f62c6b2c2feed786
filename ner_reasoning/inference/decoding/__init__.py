"""From a back end's scores to entities, doubts and explanations, in NumPy."""
