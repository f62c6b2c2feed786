// Stock crf_tagger with our TLSTM and T-Attention after its BiLSTM.
local stock = import 'stock.libsonnet';

stock {
  model+: {
    encoder: {
      type: 'compose',
      encoders: [stock.model.encoder, { type: 'tag_lstm', input_dim: 64, hidden_size: 16 }],
    },
  },
}
