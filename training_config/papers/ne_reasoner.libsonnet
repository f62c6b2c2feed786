// NE-Reasoner (Yin, Zheng, Lu and Liu) on CoNLL-2003, with the sizes of its Table 1.
// docs/papers.md lists what the paper leaves open and how it is read here.
local common = import '../common.libsonnet';
local glove = common.data('vectors/glove.6B.50d.txt.gz');

function(character_cnn=true, reasoner=true) common.base + common.corpus('conll2003') + {
  local lstm = { type: 'lstm', hidden_size: 273 },

  dataset_reader: {
    type: 'ner_documents',
    // The paper shuffles the sentences and takes a mini-batch for a document.
    unit: 'sentence',
    language: 'en',
    token_indexers: {
      tokens: common.english_indexers.tokens,
      [if character_cnn then 'characters']: common.english_indexers.characters,
      // GloVe's words are in lower case, so only the CNN would see a capital.
      [if !character_cnn then 'cases']: { type: 'word_case' },
    },
  },
  vocabulary+: { vector_files: { tokens: glove } },
  model: {
    type: 'entity_tagger',
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'word_vectors', embedding_dim: 50, pretrained_file: glove, word_dropout: 0.05 },
        [if character_cnn then 'characters']: {
          type: 'character_cnn',
          embedding_dim: 30,
          num_filters: 30,
          window: 3,
        },
        [if !character_cnn then 'cases']: { type: 'embedding', embedding_dim: 10, vocab_namespace: 'cases' },
      },
    },
    encoder: { type: 'fused_bilstm', input_size: if character_cnn then 80 else 60, hidden_size: 128 },
    decoder:
      if reasoner then { type: 'reasoning', decoder: lstm, reasoner: 'dot', passes: 2, loss: 'last' }
      else lstm,
    pool: 'batch',
    dropout: 0.3,
  },
  data_loader: { batch_size: 16, shuffle: true },
  validation_data_loader: self.data_loader,
  trainer+: {
    num_epochs: 12,
    // Table 1 gives a rate of 0.01 but no optimiser. With Adam, that rate is far worse on dev.
    optimizer: { type: 'adam', lr: 0.002 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
  },
}
