// English, built for speed on a CPU: a narrow BiLSTM and a CRF, run twice around a reasoner that
// compares text alone.
local common = import '../common.libsonnet';
local recipe = import '../recipe.libsonnet';

recipe(
  train=null,
  language='en',
  tokens=200000,
  vectors={ file: common.data('vectors/glove.6B.50d.txt.gz'), dim: 50 },
  settings=common.large_corpus {
    epochs: 12,
    lr: 0.008,
    warmup_steps: 100,
    reasoner: { cosines: false },
    character_filters: 62,
    temperature: 1,
  },
) + common.raw_corpus('conll2003')
