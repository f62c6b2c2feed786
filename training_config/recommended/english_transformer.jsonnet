// english.jsonnet with a fine-tuned transformer beside the word vectors and the characters.
local common = import '../common.libsonnet';
local english = import 'english.jsonnet';
local transformer = import 'transformer.libsonnet';

function(corpus='conll2003', reasoner=true, epochs=3, model_name='google-bert/bert-base-cased', dim=768)
  english(corpus, reasoner, epochs) + transformer({ model_name: model_name }, dim) + {
    // The transformer reads across sentences. This many words seldom pass its 512 pieces.
    dataset_reader+: { passage_tokens: 250 },
    // english.jsonnet's temperature would make this model too unsure of its entities.
    model+: { decoder: common.passes({ type: 'crf', temperature: 1.25 }, reasoner) },
    // Leaving the lowest layers as they are saves about a fifth of the work.
    trainer+: { no_grad: ['transformer_model\\.(embeddings|encoder\\.layer\\.[0-3])\\.'] },
  }
