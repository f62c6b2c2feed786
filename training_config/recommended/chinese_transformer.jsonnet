// chinese.jsonnet with a fine-tuned transformer beside the characters and the lexicon memory.
local chinese = import 'chinese.jsonnet';
local transformer = import 'transformer.libsonnet';

function(corpus='weibo', reasoner=false, epochs=6, model_name='google-bert/bert-base-chinese', dim=768)
  // bert-base-chinese has no capital letters, and its tokenizer does not lower them by itself.
  local settings = { model_name: model_name, tokenizer_kwargs: { do_lower_case: true } };
  chinese(corpus, reasoner, epochs, tuned_vectors=true) + transformer(settings, dim)
