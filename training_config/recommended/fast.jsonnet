// English, built for speed on a CPU: a narrow BiLSTM and a CRF, run twice around a reasoner that
// compares text alone.
local common = import '../common.libsonnet';
local glove = common.data('vectors/glove.6B.50d.txt.gz');

common.base + common.corpus('conll2003') + {
  dataset_reader: {
    type: 'ner_documents',
    language: 'en',
    split_on_newline: true,
    token_indexers: common.english_indexers,
  },
  vocabulary+: { vector_files: { tokens: glove } },
  model: {
    type: 'entity_tagger',
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'word_vectors', embedding_dim: 50, pretrained_file: glove, word_dropout: 0.05 },
        characters: { type: 'character_cnn', embedding_dim: 16, num_filters: 62 },
      },
    },
    encoder: { type: 'fused_bilstm', input_size: 112, hidden_size: 128 },
    decoder: { type: 'reasoning', decoder: 'crf', reasoner: { type: 'typed', cosines: false } },
    dropout: 0.3,
  },
  data_loader: common.token_budget(1000),
  trainer+: {
    num_epochs: 12,
    // The words' own vectors learn slowly, or they would memorise the training names.
    optimizer: { type: 'adam', lr: 0.008, parameter_groups: [[['changes'], { lr: 0.002 }]] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
  },
}
