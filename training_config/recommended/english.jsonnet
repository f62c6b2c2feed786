// English, built for accuracy with no language model: fast.jsonnet with a wider encoder, a longer
// schedule, and a reasoner that also reads the encodings of the rest of the document.
local common = import '../common.libsonnet';
local fast = import 'fast.jsonnet';

function(corpus='conll2003', reasoner=true, epochs=16) fast + common.raw_corpus(corpus) + {
  model+: {
    text_field_embedder+: { token_embedders+: { tokens+: { word_dropout: 0.1 } } },
    encoder+: { hidden_size: 192 },
    decoder: common.passes({ type: 'crf', temperature: 2 }, reasoner),
    dropout: 0.35,
  },
  trainer+: { num_epochs: epochs, optimizer+: { lr: 0.006 } },
}
