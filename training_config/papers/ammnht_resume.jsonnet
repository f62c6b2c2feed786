// AMMNHT on the Chinese resume corpus, which the paper does not use.
(import 'ammnht.libsonnet')('resume')
