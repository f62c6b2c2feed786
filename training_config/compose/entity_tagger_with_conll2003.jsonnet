// Our model, fed by the stock conll2003 reader, which drops the documents' borders.
local common = import '../common.libsonnet';
local stock = import 'stock.libsonnet';

stock {
  train_data_path: common.fixture('demo/english/four_columns.txt'),
  validation_data_path: self.train_data_path,
  test_data_path: self.train_data_path,
  dataset_reader: { type: 'conll2003', token_indexers: stock.dataset_reader.token_indexers },
  model: {
    type: 'entity_tagger',
    text_field_embedder: stock.model.text_field_embedder,
    encoder: stock.model.encoder,
    decoder: 'crf',
  },
}
