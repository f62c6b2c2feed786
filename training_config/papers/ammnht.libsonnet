// AMMNHT (Cao, Chen, Liu and Zhao) with the settings of its section 4.2, and its ablations.
// docs/papers.md lists what the paper leaves open and how it is read here.
local common = import '../common.libsonnet';
local character_vectors = common.data('vectors/zh_chars.100d.txt.gz');
local word_vectors = common.data('vectors/zh_words.50d.txt.gz');

local weibo_labels(kind) = [name + '.' + kind for name in ['GPE', 'LOC', 'ORG', 'PER']];

// What differs between the corpora.
local corpora = {
  weibo: {
    epochs:: 12,
    dataset_reader+: { position_digits: true },
    model+: { score_groups: { NE: weibo_labels('NAM'), NM: weibo_labels('NOM') } },
  },
  resume: { epochs:: 20 },
  // On so large a corpus, four epochs at a falling rate do as well as twelve at the paper's.
  msra: {
    epochs:: 4,
    trainer+: { optimizer+: { lr: 0.002 }, learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 } },
  },
  ontonotes4: {
    epochs:: 16,
    // Four of the 18 labels, under their own names or the usual short ones.
    dataset_reader+: { labels: { PERSON: 'PER', PER: 'PER', ORG: 'ORG', LOC: 'LOC', GPE: 'GPE' } },
  },
};

// `memory` and `hierarchical` give the rows of Table 5, and `passes` those of Table 6.
function(corpus, memory=true, hierarchical=true, passes='adaptive')
  local is_adaptive = memory && passes == 'adaptive';
  local characters = { type: 'word_vectors', embedding_dim: 100, pretrained_file: character_vectors };
  common.base + common.corpus(corpus) + {
    dataset_reader: {
      type: 'ner_documents',
      language: 'zh',
      keep_tokens: true,
      token_indexers: {
        tokens: if memory then { type: 'lexicon', lexicon_file: word_vectors } else { type: 'single_id' },
      },
    },
    vocabulary+: { vector_files: { tokens: character_vectors } },
    model: {
      type: 'entity_tagger',
      text_field_embedder: {
        token_embedders: {
          tokens: if !memory then characters else {
            type: 'lexicon_memory',
            embedding: characters,
            word_dim: 50,
            pretrained_file: word_vectors,
          } + (if is_adaptive then { policy: { max_passes: 5, weight: 0.1 } } else { passes: passes }),
        },
      },
      encoder: { type: 'fused_bilstm', input_size: if memory then 150 else 100, hidden_size: 300 },
      decoder: if hierarchical then 'hierarchical_crf' else 'crf',
      dropout: 0.3,
    },
    data_loader: common.token_budget(800),
    trainer+: {
      num_epochs: $.epochs,
      optimizer: { type: 'fused_adam', lr: 0.001 },
      [if is_adaptive then 'callbacks']: [{ type: 'policy_phases', pretraining_epochs: $.epochs / 4 }],
    },
  } + corpora[corpus]
