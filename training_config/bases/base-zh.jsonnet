// The default design of `fit` for Chinese: a BiLSTM over a frozen bert-base-chinese.
local recipe = import '../recipe.libsonnet';
local chinese = import 'chinese.libsonnet';

function(invented='data/invented', seed=13)
  local encoder = { name: 'google-bert/bert-base-chinese', dim: 768, layers: 12, tuned_layers: 0 };
  local settings = { epochs: 5, reasoner_lr: 0.005, keep_last_epoch: false };
  recipe(null, 'zh', 500000, encoder=encoder, seed=seed, settings=settings)
  + chinese(invented, seed)
  + import 'ready.libsonnet'
