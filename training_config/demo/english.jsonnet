// What `demo` trains in English: the recipe with nothing pretrained.
local common = import '../common.libsonnet';
local recipe = import '../recipe.libsonnet';
local corpus = common.demo_corpus('english');

recipe(
  train=corpus.train_data_path,
  dev=corpus.validation_data_path,
  test=corpus.test_data_path,
  language='en',
  tokens=3676,
)
