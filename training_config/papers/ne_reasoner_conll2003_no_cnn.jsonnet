// NE-Reasoner with words alone: the "None" rows of Table 3.
(import 'ne_reasoner.libsonnet')(character_cnn=false)
