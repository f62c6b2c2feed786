"""From a back end's scores to entities, uncertainties and explanations, in NumPy."""
