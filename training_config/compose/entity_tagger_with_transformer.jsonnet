// Our model on a stock transformer, with a small BiLSTM, whose two directions the reasoner reads.
local common = import '../common.libsonnet';

function(model_name='google-bert/bert-base-cased', dim=768, max_length=512)
  local transformer = common.stock_transformer(model_name, max_length);
  common.base + common.demo_corpus('english') + {
    dataset_reader: { type: 'ner_documents', token_indexers: { tokens: transformer } },
    model: {
      type: 'entity_tagger',
      text_field_embedder: { token_embedders: { tokens: transformer } },
      encoder: { type: 'fused_bilstm', input_size: dim, hidden_size: 64 },
      decoder: { type: 'reasoning', decoder: 'crf' },
      dropout: 0.1,
    },
    data_loader: common.token_budget(300),
    trainer+: {
      num_epochs: 3,
      optimizer: { type: 'adamw', lr: 0.002, parameter_groups: [[['transformer_model'], { lr: 3e-5 }]] },
    },
  }
