// The AllenNLP contenders on each corpus. Stock crf_tagger has the same embeddings and encoder
// sizes as the paper's model and as our BiLSTM+CRF.
local common = import '../training_config/common.libsonnet';
local ne_reasoner = (import '../training_config/papers/ne_reasoner.libsonnet')();
local ammnht = import '../training_config/papers/ammnht.libsonnet';

local by_document = {
  dataset_reader+: { unit: 'document' },
  model+: { pool: 'document' },
  data_loader: common.token_budget(2000),
};

local stock(ours, embedders, indexers={}) = ours {
  dataset_reader+: { unit: 'sentence', token_indexers+: indexers },
  model: {
    type: 'crf_tagger',
    label_encoding: 'BIOUL',
    dropout: ours.model.dropout,
    text_field_embedder: { token_embedders: embedders },
    encoder: ours.model.encoder { type: 'lstm', bidirectional: true },
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 64, sorting_keys: ['tokens'] } },
};

local stock_vectors(ours) =
  local words = ours.model.text_field_embedder.token_embedders.tokens;
  {
    type: 'embedding',
    embedding_dim: words.embedding_dim,
    pretrained_file: words.pretrained_file,
    trainable: if 'trainable' in words then words.trainable else true,
  };

local english_crf = ne_reasoner + by_document + { model+: { decoder: 'crf' } };
local chinese_crf = ammnht('msra', memory=false, hierarchical=false) + by_document;

{
  conll2003: {
    crf_tagger: stock(english_crf, {
      tokens: stock_vectors(english_crf),
      characters: {
        type: 'character_encoding',
        embedding: { embedding_dim: 30, vocab_namespace: 'token_characters' },
        encoder: { type: 'cnn', embedding_dim: 30, num_filters: 30, ngram_filter_sizes: [3] },
      },
    }, { characters: { type: 'characters', min_padding_length: 3 } }),
    bilstm_crf: english_crf,
    ne_reasoner: ne_reasoner + by_document,
    ne_reasoner_batch_16: ne_reasoner,
    fast: import '../training_config/recommended/fast.jsonnet',
  },
  peoples_daily: {
    crf_tagger: stock(chinese_crf, { tokens: stock_vectors(chinese_crf) }),
    bilstm_crf: chinese_crf,
    ammnht: ammnht('msra') + by_document,
  },
}
