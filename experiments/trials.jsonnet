// AMMNHT's runs on MSRA. They never see the test set. The environment variable TRIAL names one, and
// EXTRA the lexicon's vectors. README.md has the commands.
local common = import '../training_config/common.libsonnet';

local dev_only = { evaluate_on_test: false, test_data_path:: null };
local trainer(changes) = { trainer+: changes };
local tokens(changes) = { model+: { text_field_embedder+: { token_embedders+: { tokens+: changes } } } };
local lexicon(file) = tokens({ pretrained_file: file }) + { dataset_reader+: { token_indexers+: { tokens+: { lexicon_file: file } } } };
local msra_trial(memory=true, hierarchical=true) =
  (import '../training_config/papers/ammnht.libsonnet')('msra', memory, hierarchical)
  + { epochs:: 4 }
  + trainer({ optimizer+: { lr: 0.002 }, learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 } })
  + if memory then lexicon(std.extVar('EXTRA')) else {};
// The same sentences whatever the run's seed.
local an_eighth = { train_data_path: { path: common.data('msra/train.txt.gz'), part: 'dev', dev_fraction: 0.125 } }
                  + trainer({ callbacks+: [{ type: 'last_epoch' }] });

local trials = {
  ammnht_msra: msra_trial(),
  msra_crf: msra_trial(memory=false, hierarchical=false) + an_eighth,
  msra_ammn: msra_trial(hierarchical=false) + an_eighth,
  msra_ht: msra_trial(memory=false) + an_eighth,
  msra_ammnht: msra_trial() + an_eighth,
};

trials[std.extVar('TRIAL')] + dev_only
