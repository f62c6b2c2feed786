"""Turns a back end's scores into entities, uncertainties and explanations, in NumPy."""
