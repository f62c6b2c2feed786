// MiniLM, tuned whole and told of case and layout, under the CRF and the second pass.
// `start` is a file of weights to go on from; without it, training takes some 100M tokens.
local common = import '../common.libsonnet';
local english = import 'english.libsonnet';

function(invented='data/invented', start=null, tokens=5500000, layers=6, lr=6e-5, seed=13)
  local encoder = 'sentence-transformers/all-MiniLM-L6-v2';
  local batch_tokens = 2000;
  local epochs = 6;
  common.base + english(invented, tokens, seed) + {
    random_seed: seed,
    dataset_reader: {
      type: 'ner_documents',
      language: 'en',
      passage_tokens: 150,
      token_indexers: { encoder: { type: 'shaped_pieces', model_name: encoder } },
    },
    model: {
      type: 'entity_tagger',
      text_field_embedder: {
        token_embedders: { encoder: { type: 'shaped_encoder', layers: layers } + if start == null then { pretrained_file: encoder } else {} },
      },
      encoder: { type: 'pass_through', input_dim: 384 },
      decoder: {
        type: 'reasoning',
        decoder: { type: 'crf' },
        reasoner: { type: 'typed', cosines: false, context_dim: 64, label_noise: 0.05, entity_dropout: 0.1, whole_repeats: true },
      },
      [if start != null then 'initializer']: { regexes: [['.*', { type: 'pretrained', weights_file_path: start }]] },
    },
    // The mixture is read once, and an epoch is a part of it.
    data_loader: common.token_budget(batch_tokens) { batches_per_epoch: std.round(tokens / batch_tokens / epochs / 0.9) },
    trainer+: {
      num_epochs: epochs,
      optimizer: {
        type: 'adamw',
        lr: 1e-3,
        weight_decay: 0.01,
        parameter_groups: [[['\\.transformer\\.'], { lr: lr }], [['reference_weight', 'transitions'], { lr: 3e-3 }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 50 },
      validation_metric: '+f1-measure-names',
    },
  } + import 'ready.libsonnet'
