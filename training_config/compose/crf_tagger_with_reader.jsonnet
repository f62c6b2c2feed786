// Stock crf_tagger, fed by our reader with `unit: 'sentence'`.
import 'stock.libsonnet'
