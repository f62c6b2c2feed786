// The recipe of `fit`, `init-config`, the demo and recommended/.
function(
  train,  // a file, or a list of them
  language,
  tokens,  // about how many there are to train on, which sets the schedule
  dev=null,  // by default, a tenth of `train`; with `saved`, none
  test=null,
  saved=false,  // `fit` wrote these files, so the options in `reading` are not for them
  reading={},  // more arguments of the reader
  encoder=null,  // { name, dim, layers, tuned_layers }; with no layers, its table of pieces alone
  vectors=null,  // { file, dim, encoding }; of words or, for Chinese, of characters
  lexicon=null,  // { file, dim, encoding }; a plain word list has no dim
  names=null,  // { file, encoding }
  reasoner=true,  // a second pass, which consults the rest of the document
  label_groups=null,  // labels that nest in each other need a decoder each
  base=null,  // a trained model to start from, as the callback `base_model` takes it
  base_has_labels=false,  // it has a label like each of the new ones
  inherited=null,  // { encoder_mode, inputs, reader, model }: the parts of that model's config to keep
  margin=0,  // against missed entities, as `crf` takes it
  seed=13,
  trial=false,  // `fit` is only trying this, so nothing is saved
  settings={},  // to change any of the numbers below
)
  local is_chinese = language == 'zh';
  local is_continued = base != null && std.objectHas(base, 'continued');
  local has_base = base != null && !is_continued;
  // How much of a transformer is trained: 'frozen', 'top' or 'all'; null if there is none.
  local encoder_mode =
    if inherited != null then inherited.encoder_mode
    else if encoder == null || encoder.layers == 0 then null
    else if encoder.tuned_layers == 0 then 'frozen'
    else if encoder.tuned_layers < encoder.layers then 'top'
    else 'all';
  local is_deep = encoder_mode != null;
  local is_all_tuned = encoder_mode == 'all';
  local is_small = is_all_tuned && inherited != null && inherited.inputs.encoder.embedder.type == 'shaped_encoder';
  local between(min, value, max) = std.max(min, std.min(max, std.round(value)));

  local s = {
    // A small corpus gets small batches and many epochs, to make enough steps.
    batch_tokens: between(std.min(200, std.ceil(tokens / 6)), tokens / 50, if is_all_tuned then 500 else 1000),
    steps:: if is_small then 300 else if is_all_tuned then 400 else if base_has_labels then 120 else if has_base then 500 else if is_deep then 750 else 1200,
    epochs: between(
      if is_all_tuned then 3 else 8,
      self.steps * self.batch_tokens / tokens / (1 + self.case_copies),
      // A base has little left to learn from a few documents, and more epochs only take time.
      if is_small then 10 else if is_all_tuned then 15 else if has_base then 16 else if is_deep then 40 else 50,
    ),
    // A long document is trained in sections, which are still long enough for names to recur.
    section_tokens: std.max(400, self.batch_tokens),
    // Copies in capitals and in lower case. An encoder's indexer restores the case instead.
    case_copies: if !is_chinese && !is_deep then 0.4 else 0,
    simplify_chinese: is_chinese,
    // A word that only one document has stays out of the archive, since it may be a name.
    private_words: true,
    // Some sentences are run together or cut, as they will be in raw text.
    vary_splitting: true,
    // The rate falls to zero, and a small dev set would choose an epoch by luck.
    keep_last_epoch: true,
    lr: if is_deep then 0.002 else 0.006,
    warmup_steps: 20,
    // The words' own vectors learn slowly, or they would memorise the training names.
    // With null, they do not learn at all.
    word_lr: 0.002,
    encoder_lr: if is_all_tuned && !is_small then 3e-5 else 1e-4,
    // The first pass soon fits its training data, which leaves the second little gradient.
    reasoner_lr: if has_base then 0.01 else 0.03,
    reasoner: { cosines: false, context_dim: 64, label_noise: 0.1, entity_dropout: 0.1, whole_repeats: true },
    // Showing some words as unknown teaches the model to do without them.
    word_dropout: if vectors != null || encoder != null || has_base then 0.05 else if !is_chinese && tokens < 10000 then 0.3 else 0.15,
    dropout: if is_all_tuned then 0.2 else if is_deep then 0.4 else 0.3,
    // A network that can memorise the names' spelling never learns to consult the document.
    hidden_size: if is_deep then 128 else between(48, tokens / 160, 128),
    character_filters: between(16, tokens / 320, 64),
    temperature: 1.5,  // `fit` chooses it on dev
  } + settings;

  local given(key, value) = if value == null then {} else { [key]: value };
  local encoding(source) = given('encoding', if std.objectHas(source, 'encoding') then source.encoding);
  local token_dim = if vectors != null then vectors.dim else 64;
  local word_vectors = { type: 'word_vectors', embedding_dim: token_dim, word_dropout: s.word_dropout }
                       + given('trainable', if s.word_lr == null then false)
                       + if vectors == null then {} else { pretrained_file: vectors.file } + encoding(vectors);

  // Each input of the network: its indexer, its embedder, and its width.
  local own_inputs = {
    joints: { indexer: { type: 'joints' }, embedder: { type: 'joints', embedding_dim: 8 }, dim: 8 },
    [if encoder != null then 'encoder']: {
      indexer: { type: 'word_pieces', model_name: encoder.name, simplify_chinese: is_chinese, whole_words: !is_chinese },
      embedder: { pretrained_file: encoder.name } + if is_deep then
        { type: 'pretrained_encoder', layers: encoder.layers, tuned_layers: encoder.tuned_layers }
      else
        { type: 'piece_vectors', embedding_dim: $.encoder.dim, word_dropout: s.word_dropout },
      dim: if is_deep then encoder.dim else std.min(128, encoder.dim),
    },
    [if lexicon != null || vectors != null || (encoder == null && inherited == null) then 'tokens']: if lexicon == null then {
      indexer: { type: if s.simplify_chinese then 'simplified_id' else 'single_id', lowercase_tokens: true },
      embedder: word_vectors,
      dim: token_dim,
    } else {
      local has_vectors = std.objectHas(lexicon, 'dim'),
      local word_dim = if has_vectors then lexicon.dim else 32,
      indexer: { type: 'lexicon', lexicon_file: lexicon.file, lowercase_tokens: true }
               + encoding(lexicon) + given('simplify_chinese', if s.simplify_chinese then true),
      // One memory each for the words that a token begins, is inside and ends.
      embedder: { type: 'lexicon_memory', embedding: word_vectors, word_dim: word_dim, by_place: true, passes: 1 }
                + if has_vectors then { pretrained_file: lexicon.file } + encoding(lexicon) else {},
      dim: token_dim + 3 * word_dim,
    },
    [if !is_chinese && !is_deep then 'characters']: {
      indexer: { type: 'characters', min_padding_length: 1 },
      embedder: { type: 'character_cnn', embedding_dim: 16, num_filters: s.character_filters },
      dim: s.character_filters,
    },
    [if names != null then 'names']: {
      indexer: { type: 'name_list', names_file: names.file } + encoding(names),
      embedder: { type: 'name_list', embedding_dim: 32 },
      dim: 32,
    },
  };
  // A base brings its inputs, and the user's lists are added to them.
  local lists = { [name]: own_inputs[name] for name in ['tokens', 'names'] if std.objectHas(own_inputs, name) };
  local inputs = if inherited == null then own_inputs
  else if is_continued then inherited.inputs
  else lists + inherited.inputs;
  local input_size = std.foldl(function(sum, name) sum + inputs[name].dim, std.objectFields(inputs), 0);
  local each(key) = std.mapWithKey(function(name, input) input[key], inputs);

  local split(name, path) = if dev == null && !saved && name != 'test' then { path: train, part: name }
  else { path: path } + given('saved', if saved then true);
  local crf = { type: 'crf', temperature: s.temperature } + given('margin', if margin > 0 then margin);
  local own_rate(pattern, lr, is_used) = if is_used && lr != null then [[[pattern], { lr: lr }]] else [];

  {
    random_seed: seed,
    numpy_seed: self.random_seed,
    pytorch_seed: self.random_seed,
    train_data_path: split('train', train)
                     + { section_tokens: s.section_tokens, case_copies: s.case_copies, vary_splitting: s.vary_splitting },
    [if dev != null || !saved then 'validation_data_path']: split('dev', dev),
    [if test != null then 'test_data_path']: split('test', test),
    evaluate_on_test: test != null,
    dataset_reader: { type: 'ner_documents', language: language, token_indexers: each('indexer') }
                    // The encoder reads across sentences. This many words seldom pass its 512 pieces.
                    + (if inherited == null then given('passage_tokens', if is_deep then 200) else std.prune(inherited.reader))
                    + reading,
    // Dev and test must add no word and no label.
    datasets_for_vocab_creation: ['train'],
    vocabulary: (if inherited == null then { type: 'ner_vocabulary' }
                 else { type: 'base_vocabulary', model: base.model, continued: is_continued })
                + given('private', if s.private_words then ['tokens'])
                + if vectors == null then {} else { vector_files: { tokens: vectors.file } } + encoding(vectors),
    model: {
      type: 'entity_tagger',
      text_field_embedder: { token_embedders: each('embedder') },
      encoder: { type: 'fused_bilstm', hidden_size: s.hidden_size },
      decoder: if reasoner then { type: 'reasoning', decoder: crf, reasoner: { type: 'typed' } + s.reasoner } else crf,
      dropout: s.dropout,
    } + (if inherited == null then {} else inherited.model) + given('label_groups', label_groups) + {
      encoder+: given('input_size', if super.encoder.type == 'fused_bilstm' then input_size),
    },
    data_loader: { batch_sampler: { type: 'token_budget', max_tokens: s.batch_tokens } },
    validation_data_loader: { batch_size: 64 },
    trainer: {
      num_epochs: s.epochs,
      optimizer: {
        type: 'fused_adam',
        lr: s.lr,
        parameter_groups: own_rate('changes', s.word_lr, std.objectHas(inputs, 'tokens'))
                          + own_rate('reference_weight', s.reasoner_lr, reasoner)
                          + own_rate('\\.(transformer|shapes)\\.', s.encoder_lr, is_deep && encoder_mode != 'frozen'),
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: s.warmup_steps },
      grad_norm: 5,
      validation_metric: '+f1-measure-overall',
      checkpointer: if !trial then { type: 'kill_safe', keep_most_recent_by_count: 1 },
      callbacks: (if s.keep_last_epoch && !trial then [{ type: 'last_epoch' }] else [])
                 + (if is_deep && !trial then [{ type: 'frozen_weights' }] else [])
                 + (if base != null then [{ type: 'base_model' } + base] else []),
      // The stock check looks for a bias before a normalisation layer, and there is none.
      run_confidence_checks: false,
    },
  }
