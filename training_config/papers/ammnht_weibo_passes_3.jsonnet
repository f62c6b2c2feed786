// Table 6: a fixed number of passes.
(import 'ammnht.libsonnet')('weibo', passes=3)
