// Stock simple_tagger, fed by our reader. Its span F1 raises on ill-formed tags, so it is off.
local stock = import 'stock.libsonnet';

stock {
  model: {
    type: 'simple_tagger',
    text_field_embedder: stock.model.text_field_embedder,
    encoder: stock.model.encoder,
  },
  trainer+: { validation_metric: '+accuracy' },
}
