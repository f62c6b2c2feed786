// Short runs from NE-Reasoner's config to the reasoner `typed`. Each adds one change to the one
// before. They never see the test set. The environment variable STEP names one.
local common = import '../training_config/common.libsonnet';
local paper = import '../training_config/papers/ne_reasoner_conll2003.jsonnet';
local decoder(changes) = { model+: { decoder+: changes } };

local steps = {
  both_losses: paper + decoder({ loss: 'all' }) + {
    dataset_reader+: { unit: 'document', keep_tokens: true },
    model+: { pool: 'document' },
    data_loader: common.token_budget(250),
  },
  // Without the scale and the rate, the reference is all ones and is hardly heard.
  others: self.both_losses + decoder({ reasoner: { type: 'dot_of_others', scale: 1 / std.sqrt(128) } })
          + { trainer+: { optimizer+: { parameter_groups: [[['reference_weight'], { lr: 0.02 }]] } } },
  labels: self.others + decoder({ reasoner: { type: 'typed_cosines' } }),
  noise: self.labels + decoder({ reasoner+: { label_noise: 0.1 } }),
  text: self.noise + decoder({ reasoner+: { type: 'typed' } }),
  // These take changes away again.
  no_cosines: self.text + decoder({ reasoner+: { cosines: false } }),
  no_noise: self.no_cosines + decoder({ reasoner+: { label_noise: 0 } }),
  last_loss: self.no_noise + decoder({ loss: 'last' }),
};

steps[std.extVar('STEP')] + { trainer+: { num_epochs: 4 }, evaluate_on_test: false, test_data_path:: null }
