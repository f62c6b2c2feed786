// Table 5: BiLSTM+CRF+AMMN.
(import 'ammnht.libsonnet')('weibo', hierarchical=false)
