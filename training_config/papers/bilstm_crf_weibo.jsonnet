// Table 5: BiLSTM+CRF.
(import 'ammnht.libsonnet')('weibo', memory=false, hierarchical=false)
