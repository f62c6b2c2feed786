// The default design of `fit`, which starts from this model: a BiLSTM over a frozen roberta-base.
local recipe = import '../recipe.libsonnet';
local english = import 'english.libsonnet';

function(invented='data/invented', tokens=2000000, seed=13)
  local encoder = { name: 'FacebookAI/roberta-base', dim: 768, layers: 12, tuned_layers: 0 };
  local settings = { epochs: 4, batch_tokens: 2000, dropout: 0.25, reasoner_lr: 0.005, keep_last_epoch: false };
  recipe(null, 'en', tokens, encoder=encoder, seed=seed, settings=settings)
  + english(invented, tokens, seed)
  + import 'ready.libsonnet'
