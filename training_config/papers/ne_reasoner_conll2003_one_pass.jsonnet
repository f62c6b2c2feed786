// The same network with one pass, trained alone: the baseline that the paper does not report.
(import 'ne_reasoner.libsonnet')(reasoner=null)
