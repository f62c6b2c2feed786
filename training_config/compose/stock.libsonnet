// A small model of stock parts alone, which each config here changes in one way.
local common = import '../common.libsonnet';

common.base + common.demo_corpus('english') + {
  dataset_reader: {
    type: 'ner_documents',
    unit: 'sentence',
    token_indexers: { tokens: { type: 'single_id' } },
  },
  model: {
    type: 'crf_tagger',
    label_encoding: 'BIOUL',
    text_field_embedder: { token_embedders: { tokens: { type: 'embedding', embedding_dim: 32 } } },
    encoder: { type: 'lstm', input_size: 32, hidden_size: 32, bidirectional: true },
  },
  data_loader: { batch_size: 16, shuffle: true },
  trainer+: { num_epochs: 10, optimizer: { type: 'adam', lr: 0.01 } },
}
