// NE-Reasoner with spaCy's vectors of 300 values beside GloVe's 50. The paper has only GloVe's.
local common = import '../common.libsonnet';

(import 'ne_reasoner.libsonnet')(
  vectors={ file: common.data('vectors/glove_and_spacy.350d.txt.gz'), dim: 350, lowercase: true },
) + {
  // So wide an input memorises the training names, unless rare words keep their vectors as they are.
  vocabulary+: { min_count: { tokens: 5 } },
  model+: { dropout: 0.5 },
}
