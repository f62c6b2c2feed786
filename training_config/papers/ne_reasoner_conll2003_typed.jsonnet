// NE-Reasoner with a second pass that uses its document's pool. It departs from the paper.
(import 'ne_reasoner.libsonnet')(pool='document', reasoner='typed')
