// NE-Reasoner (Yin, Zheng, Lu and Liu), with the sizes of its Table 1.
// docs/papers.md lists what the paper leaves open and how it is read here.
local common = import '../common.libsonnet';

local glove = { file: common.data('vectors/glove.6B.50d.txt.gz'), dim: 50, lowercase: true };
local lstm = { type: 'lstm', hidden_size: 273 };
local decoders = {
  dot: { type: 'reasoning', decoder: lstm, reasoner: 'dot', passes: 2, loss: 'last' },
  // This departs from the paper. It is told where a pooled entity's text recurs, and its label.
  typed: self.dot { reasoner: { type: 'typed', cosines: false, label_noise: 0.1 }, loss: 'all' },
};

// `vectors` are { file, dim, lowercase }. `pool` is 'batch' or 'document'.
// `reasoner` is 'dot' as in the paper, 'typed', or null for one pass.
function(corpus='conll2003', language='en', vectors=glove, character_cnn=true, pool='batch', reasoner='dot')
  // Words in lower case would hide every capital from a model with no CNN.
  local needs_case = vectors.lowercase && !character_cnn;
  common.base + common.corpus(corpus) + {
    dataset_reader: {
      type: 'ner_documents',
      language: language,
      token_indexers: {
        tokens: { type: 'single_id', lowercase_tokens: vectors.lowercase },
        [if character_cnn then 'characters']: common.english_indexers.characters,
        [if needs_case then 'cases']: { type: 'word_case' },
      },
    } + if pool == 'batch' then { unit: 'sentence' } else { keep_tokens: true },
    vocabulary+: { vector_files: { tokens: vectors.file } },
    model: {
      type: 'entity_tagger',
      text_field_embedder: {
        token_embedders: {
          tokens: { type: 'word_vectors', embedding_dim: vectors.dim, pretrained_file: vectors.file, word_dropout: 0.05 },
          [if character_cnn then 'characters']: { type: 'character_cnn', embedding_dim: 30, num_filters: 30, window: 3 },
          [if needs_case then 'cases']: { type: 'embedding', embedding_dim: 10, vocab_namespace: 'cases' },
        },
      },
      encoder: {
        type: 'fused_bilstm',
        input_size: vectors.dim + (if character_cnn then 30 else 0) + (if needs_case then 10 else 0),
        hidden_size: 128,
      },
      decoder: if reasoner == null then lstm else decoders[reasoner],
      pool: pool,
      dropout: 0.3,
    },
    // Whole documents make batches of about as many tokens as 16 sentences have.
    data_loader: if pool == 'batch' then { batch_size: 16, shuffle: true }
    else common.token_budget(if language == 'zh' then 650 else 250),
    [if pool == 'batch' then 'validation_data_loader']: self.data_loader,
    trainer+: {
      num_epochs: 12,
      // Table 1 gives a rate of 0.01 but no optimiser. With Adam, that rate is far worse on dev.
      optimizer+: {
        lr: 0.002,
        // The first pass soon fits its training data, which leaves the second little gradient.
        [if reasoner == 'typed' then 'parameter_groups']: [[['reference_weight'], { lr: 0.02 }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
    },
  }
