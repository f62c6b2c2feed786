// What `demo` trains in Chinese: the recipe with a plain word list, and nothing pretrained.
local common = import '../common.libsonnet';
local recipe = import '../recipe.libsonnet';
local corpus = common.demo_corpus('chinese');

recipe(
  train=corpus.train_data_path,
  dev=corpus.validation_data_path,
  test=corpus.test_data_path,
  language='zh',
  tokens=5441,
  lexicon={ file: common.fixture('demo/chinese/lexicon.txt') },
)
