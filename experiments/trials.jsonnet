// Short runs that change one thing each. They never see the test set. The environment variable
// TRIAL names one, and EXTRA any file or seed that it takes. README.md has the commands and results.
local common = import '../training_config/common.libsonnet';
local chinese = import '../training_config/recommended/chinese.jsonnet';
local one_pass = import '../training_config/papers/ne_reasoner_conll2003_one_pass.jsonnet';
local ne_reasoner = import '../training_config/papers/ne_reasoner_conll2003.jsonnet';
local ammnht = import '../training_config/papers/ammnht_weibo.jsonnet';

local dev_only = { evaluate_on_test: false, test_data_path:: null };
local trainer(changes) = { trainer+: changes };
local averaging(decay) = trainer({ moving_average::: { type: 'kill_safe', decay: decay } });
local decoder(part) = { model+: { decoder: part } };
local tokens(changes) = { model+: { text_field_embedder+: { token_embedders+: { tokens+: changes } } } };
local own_rate = trainer({ optimizer+: { parameter_groups+: [[['reference_weight'], { lr: 0.03 }]] } });
local scaled = { model+: { decoder+: { reasoner: { type: 'dot', scale: 0.088 } } } };  // 1 / sqrt(128)
local initialised = {
  model+: {
    initializer: {
      regexes: [
        ['characters.embedding', { type: 'uniform', a: -0.32, b: 0.32 }],
        ['(filters|output|from_input).weight|weight_ih', { type: 'xavier_uniform' }],
        ['weight_hh', { type: 'block_orthogonal', split_sizes: [128, 128] }],
        ['bias_hh', { type: 'lstm_hidden_bias' }],
      ],
    },
  },
};
local with_case = {
  dataset_reader+: { token_indexers+: { cases: { type: 'word_case' } } },
  model+: {
    text_field_embedder+: { token_embedders+: { cases: { type: 'embedding', embedding_dim: 10, vocab_namespace: 'cases' } } },
    encoder+: { input_size+: 10 },
  },
};
// With no dev left, the last epoch is kept.
local with_dev = { train_data_path: [super.train_data_path, common.data('conll2003/dev.txt.gz')], validation_data_path:: null };
local lexicon(file) = tokens({ pretrained_file: file }) + { dataset_reader+: { token_indexers+: { tokens+: { lexicon_file: file } } } };
// Three tenths of train stand in for dev. EXTRA is the seed that draws them.
local other_dev =
  local part(name) = { path: common.data('weibo/train.txt.gz'), part: name, dev_fraction: 0.3, seed: std.parseJson(std.extVar('EXTRA')) };
  { train_data_path+: part('train'), validation_data_path: part('dev') };
local msra_trial(memory=true, hierarchical=true) =
  (import '../training_config/papers/ammnht.libsonnet')('msra', memory, hierarchical)
  + { epochs:: 4 }
  + trainer({ optimizer+: { lr: 0.002 }, learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 } })
  + if memory then lexicon(std.extVar('EXTRA')) else {};
// The same sentences whatever the run's seed.
local an_eighth = { train_data_path: { path: common.data('msra/train.txt.gz'), part: 'dev', dev_fraction: 0.125 } }
                  + trainer({ callbacks+: [{ type: 'last_epoch' }] });

local trials = {
  chinese_other_dev: chinese() + other_dev,
  tuned_other_dev: chinese(tuned_vectors=true) + other_dev,

  paper_dropout: one_pass + { model+: { dropout: 0.5 } },
  paper_slow_vectors: one_pass + trainer({ optimizer+: { lr: 0.004, parameter_groups: [[['changes'], { lr: 0.001 }]] } }),
  paper_word_dropout: one_pass + tokens({ word_dropout: 0.15 }),

  paper_wide: one_pass + { model+: { encoder+: { hidden_size: 256 } } },
  paper_initialised: one_pass + initialised,
  paper_with_dev: one_pass + with_dev,
  reasoner_case: ne_reasoner + with_case,
  reasoner_scaled: ne_reasoner + scaled + own_rate,
  reasoner_documents: self.reasoner_scaled + {
    dataset_reader+: { unit: 'document', keep_tokens: true },
    model+: { pool: 'document' },
    data_loader: common.token_budget(250),  // about as many as 16 sentences have
  },
  reasoner_sgd: ne_reasoner + initialised + scaled + { model+: { dropout: 0.5 } } + trainer({
    num_epochs: 30,
    optimizer: { type: 'sgd', lr: 0.01, momentum: 0.9 },
  }),

  ammnht_cost: ammnht + tokens({ policy+: { baseline: true, pass_cost: 0.02 } }),
  ammnht_higher_cost: ammnht + tokens({ policy+: { baseline: true, pass_cost: 0.1 } }),
  ammnht_msra: msra_trial(),
  msra_crf: msra_trial(memory=false, hierarchical=false) + an_eighth,
  msra_ammn: msra_trial(hierarchical=false) + an_eighth,
  msra_ht: msra_trial(memory=false) + an_eighth,
  msra_ammnht: msra_trial() + an_eighth,
  msra_position: self.msra_ammnht + decoder({ type: 'hierarchical_crf', attention: 'position' }),
  ammnht_baseline: ammnht + tokens({ policy+: { baseline: true } }),
  ammnht_position: ammnht + decoder({ type: 'hierarchical_crf', attention: 'position' }),
  ammnht_averaging: ammnht + averaging(0.99),
};

trials[std.extVar('TRIAL')] + dev_only
