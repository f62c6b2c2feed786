// Stock crf_tagger with our lexicon memory. It gives no reward, so the passes are fixed.
local common = import '../common.libsonnet';

(import 'stock.libsonnet') + common.demo_corpus('chinese') + {
  dataset_reader+: {
    token_indexers: {
      tokens: { type: 'lexicon', lexicon_file: common.fixture('demo/chinese/lexicon.txt') },
    },
  },
  model+: {
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'lexicon_memory', embedding: { type: 'embedding', embedding_dim: 32 }, word_dim: 16, passes: 2 },
      },
    },
    encoder+: { input_size: 32 + 16 },
  },
}
