"""`fit`: options, then a dataset, a recipe, a run and its scores."""
