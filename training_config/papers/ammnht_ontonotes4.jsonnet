// AMMNHT on OntoNotes 4 (Table 3). The corpus is licensed: this config is tested on a fixture only.
(import 'ammnht.libsonnet')('ontonotes4')
