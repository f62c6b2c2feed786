// english.jsonnet with a fine-tuned transformer beside the word vectors and the characters.
local english = import 'english.jsonnet';
local transformer = import 'transformer.libsonnet';

function(corpus='conll2003', reasoner=true, epochs=4, model_name='google-bert/bert-base-cased', dim=768)
  english(corpus, reasoner, epochs) + transformer({ model_name: model_name }, dim)
