// What the preset `fast` starts from: a BiLSTM over roberta-base's table of word pieces alone.
local recipe = import '../recipe.libsonnet';
local english = import 'english.libsonnet';

function(invented='data/invented', tokens=3000000, seed=13)
  local encoder = { name: 'FacebookAI/roberta-base', dim: 768, layers: 0, tuned_layers: 0 };
  local settings = { epochs: 2, dropout: 0.15, lr: 0.004, reasoner_lr: 0.005, keep_last_epoch: false };
  recipe(null, 'en', tokens, encoder=encoder, seed=seed, settings=settings)
  + english(invented, tokens, seed)
  + (import 'ready.libsonnet')
  + { datasets_for_vocab_creation: ['train'] }  // The characters come from it.
