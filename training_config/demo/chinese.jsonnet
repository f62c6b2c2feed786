// Both papers in one small model, with a plain word list, on the demonstration corpus.
local common = import '../common.libsonnet';

common.base + common.demo_corpus('chinese') + {
  dataset_reader: {
    type: 'ner_documents',
    language: 'zh',
    token_indexers: {
      tokens: { type: 'lexicon', lexicon_file: common.fixture('demo/chinese/lexicon.txt') },
    },
  },
  model: {
    type: 'entity_tagger',
    text_field_embedder: {
      token_embedders: {
        tokens: {
          type: 'lexicon_memory',
          embedding: { type: 'word_vectors', embedding_dim: 48, word_dropout: 0.15 },
          word_dim: 32,
          policy: { max_passes: 3, baseline: true },
        },
      },
    },
    encoder: { type: 'fused_bilstm', input_size: 80, hidden_size: 48 },
    decoder: {
      type: 'reasoning',
      decoder: { type: 'hierarchical_crf', hidden_size: 16, attention_dim: 16 },
      reasoner: { type: 'typed', entity_dropout: 0.1 },
    },
    dropout: 0.3,
  },
  data_loader: common.token_budget(300),
  trainer+: {
    num_epochs: 20,
    optimizer: { type: 'adam', lr: 0.005 },
    callbacks: [{ type: 'policy_phases', pretraining_epochs: 5 }],
  },
}
