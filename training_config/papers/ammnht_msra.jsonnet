// AMMNHT on MSRA (Table 2).
(import 'ammnht.libsonnet')('msra')
