// NE-Reasoner on spaCy's cased vectors of 300 values, in place of the paper's GloVe.
local common = import '../common.libsonnet';

(import 'ne_reasoner.libsonnet')(
  vectors={ file: common.data('vectors/en_core_web_lg.300d.txt.gz'), dim: 300, lowercase: false },
)
