// What the ready models' configs share.
{
  model+: {
    score_groups: { names: ['PER', 'ORG', 'LOC'] },
    tuning: { hidden_labels: ['PER', 'ORG', 'LOC', 'ADDRESS', 'ID'] },
  },
  // Dev has every label, and is far quicker to count.
  datasets_for_vocab_creation: ['validation'],
  vocabulary: { type: 'ner_vocabulary' },
  validation_data_loader: { batch_sampler: { type: 'token_budget', max_tokens: 2000, shuffle: false } },
  // A long epoch is not lost to a kill.
  trainer+: { checkpointer+: { save_every_num_seconds: 300 } },
}
