// Chinese: one lexicon memory for each place in a word, a narrow BiLSTM and a CRF. Weibo's posts
// are single sentences; for whole documents, set `reasoner`.
local common = import '../common.libsonnet';
local recipe = import '../recipe.libsonnet';

function(corpus='weibo', reasoner=false, epochs=15, tuned_vectors=false) recipe(
  train=null,
  language='zh',
  tokens=70000,
  vectors={ file: common.data('vectors/zh_chars.100d.txt.gz'), dim: 100 },
  lexicon={ file: common.data('vectors/zh_words.50d.txt.gz'), dim: 50 },
  reasoner=reasoner,
  settings=common.large_corpus {
    epochs: epochs,
    lr: 0.005,
    // On a corpus as small as Weibo, characters' vectors that are trained memorise its names.
    word_lr: if tuned_vectors then 0.001,
    warmup_steps: 50,
    reasoner+: { entity_dropout: 0 },
    word_dropout: 0.2,
    dropout: 0.4,
    simplify_chinese: false,
  },
) + common.raw_corpus(corpus) + {
  dataset_reader+: { token_indexers+: { tokens+: { lowercase_tokens: false } } },
  trainer+: { moving_average: { type: 'kill_safe', decay: 0.99 } },
}
