// A small BiLSTM and CRF, run twice around the reasoner, on the demonstration corpus. It needs no vectors.
local common = import '../common.libsonnet';

common.base + common.demo_corpus('english') + {
  dataset_reader: { type: 'ner_documents', language: 'en', token_indexers: common.english_indexers },
  model: {
    type: 'entity_tagger',
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'word_vectors', embedding_dim: 32, word_dropout: 0.2 },
        characters: { type: 'character_cnn', embedding_dim: 16, num_filters: 48 },
      },
    },
    encoder: { type: 'fused_bilstm', input_size: 80, hidden_size: 48 },
    decoder: { type: 'reasoning', decoder: 'crf', reasoner: { type: 'typed', entity_dropout: 0.1 } },
    dropout: 0.3,
  },
  data_loader: common.token_budget(200),
  trainer+: { num_epochs: 20, optimizer: { type: 'adam', lr: 0.005 } },
}
