// What the configs share.
{
  // A file in the folder that the environment variable NER_DATA names.
  data(path):: std.extVar('NER_DATA') + '/' + path,

  // A file among the project's fixtures, found from this file's own place.
  fixture(path):: std.rstripChars(std.thisFile, 'abcdefghijklmnopqrstuvwxyz.') + '../fixtures/' + path,

  corpus(name):: {
    train_data_path: $.data(name + '/train.txt.gz'),
    validation_data_path: $.data(name + '/dev.txt.gz'),
    test_data_path: $.data(name + '/test.txt.gz'),
    evaluate_on_test: true,
  },

  // The same for a model that will tag raw text.
  raw_corpus(name)::
    local corpus = $.corpus(name);
    corpus { train_data_path: { path: corpus.train_data_path, vary_splitting: true } },

  demo_corpus(language):: {
    train_data_path: $.fixture('demo/' + language + '/train.jsonl'),
    validation_data_path: $.fixture('demo/' + language + '/dev.jsonl'),
    test_data_path: $.fixture('demo/' + language + '/test.jsonl'),
    evaluate_on_test: true,
  },

  // Lower-cased words, and their spelling.
  english_indexers:: {
    tokens: { type: 'single_id', lowercase_tokens: true },
    characters: { type: 'characters', min_padding_length: 1 },
  },

  // The settings of AllenNLP's own indexer and embedder. RoBERTa knows a word by the space before
  // it, and other tokenizers ignore that argument.
  stock_transformer(model_name, max_length):: {
    type: 'pretrained_transformer_mismatched',
    model_name: model_name,
    max_length: max_length,
    tokenizer_kwargs: { add_prefix_space: true },
  },

  token_budget(max_tokens):: { batch_sampler: { type: 'token_budget', max_tokens: max_tokens } },

  // A one-pass decoder alone, or inside the recommended reasoner.
  passes(decoder, reasoner)::
    if !reasoner then decoder
    else {
      type: 'reasoning',
      decoder: decoder,
      reasoner: { type: 'typed', cosines: false, context_dim: 64, label_noise: 0.1 },
    },

  // The recipe's settings for a public corpus whose dev set is large enough to choose the epoch.
  large_corpus:: { keep_last_epoch: false, reasoner_lr: null, private_words: false },

  // Every config that is not made by the recipe starts from this.
  base:: {
    random_seed: 13,
    numpy_seed: self.random_seed,
    pytorch_seed: self.random_seed,
    // Dev and test must add no word and no label.
    datasets_for_vocab_creation: ['train'],
    vocabulary: { type: 'ner_vocabulary' },
    validation_data_loader: { batch_size: 64 },
    trainer: {
      optimizer: { type: 'fused_adam', lr: 0.001 },
      grad_norm: 5.0,
      validation_metric: '+f1-measure-overall',
      checkpointer: { type: 'kill_safe', keep_most_recent_by_count: 1 },
      // The stock check looks for a bias before a normalisation layer, and there is none.
      run_confidence_checks: false,
    },
  },
}
