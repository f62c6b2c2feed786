// Table 5: BiLSTM+HT.
(import 'ammnht.libsonnet')('weibo', memory=false)
