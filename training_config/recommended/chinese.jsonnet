// Chinese: one lexicon memory for each place in a word, a narrow BiLSTM and a CRF. Weibo's posts
// are single sentences; for whole documents, set `reasoner`.
local common = import '../common.libsonnet';
local character_vectors = common.data('vectors/zh_chars.100d.txt.gz');
local word_vectors = common.data('vectors/zh_words.50d.txt.gz');

function(corpus='weibo', reasoner=false, epochs=15) common.base + common.corpus(corpus) + {
  dataset_reader: {
    type: 'ner_documents',
    language: 'zh',
    token_indexers: { tokens: { type: 'lexicon', lexicon_file: word_vectors } },
  },
  vocabulary+: { vector_files: { tokens: character_vectors } },
  model: {
    type: 'entity_tagger',
    text_field_embedder: {
      token_embedders: {
        tokens: {
          type: 'lexicon_memory',
          embedding: { type: 'word_vectors', embedding_dim: 100, pretrained_file: character_vectors, word_dropout: 0.2 },
          word_dim: 50,
          pretrained_file: word_vectors,
          by_place: true,
          passes: 1,
        },
      },
    },
    encoder: { type: 'fused_bilstm', input_size: 100 + 3 * 50, hidden_size: 128 },
    decoder: common.passes({ type: 'crf', temperature: 1.5 }, reasoner),
    dropout: 0.4,
  },
  data_loader: common.token_budget(1000),
  trainer+: {
    num_epochs: epochs,
    optimizer: { type: 'adam', lr: 0.005, parameter_groups: [[['changes'], { lr: 0.001 }]] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 50 },
    moving_average: { type: 'kill_safe', decay: 0.99 },
  },
}
