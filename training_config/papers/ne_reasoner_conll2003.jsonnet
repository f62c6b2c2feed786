// NE-Reasoner as in its paper: the "CNN" rows of Table 3.
(import 'ne_reasoner.libsonnet')()
