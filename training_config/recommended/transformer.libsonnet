// What turns a recommended config into its transformer variant. `settings` go to both the indexer
// and the embedder, and `dim` is the transformer's width.
local common = import '../common.libsonnet';

function(settings, dim) {
  local transformer = common.stock_transformer(settings.model_name, 512) + settings,

  dataset_reader+: { token_indexers+: { transformer: transformer } },
  model+: {
    text_field_embedder+: { token_embedders+: { transformer: transformer } },
    encoder+: { input_size+: dim },
    dropout: 0.3,
  },
  // A transformer's activations are large, so dev is batched by tokens too.
  validation_data_loader: { batch_sampler: { type: 'token_budget', max_tokens: 2000, shuffle: false } },
  trainer+: {
    optimizer: {
      type: 'adamw',
      lr: 0.002,
      parameter_groups: [[['transformer_model'], { lr: 4e-5 }], [['changes'], { lr: 0.001 }]],
    },
    // An average would triple the transformer's weights in memory.
    moving_average:: null,
  },
}
