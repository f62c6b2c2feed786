// Add the reasoner to a trained crf_tagger, starting from its embedder's and encoder's weights.
// The environment variable CRF_ARCHIVE names its model.tar.gz.
local archive = std.extVar('CRF_ARCHIVE');
local original = import 'crf_tagger_with_reader.jsonnet';

original {
  dataset_reader+: { unit: 'document' },
  vocabulary: { type: 'from_files', directory: archive },
  model: {
    type: 'entity_tagger',
    text_field_embedder: original.model.text_field_embedder,
    encoder: original.model.encoder,
    decoder: { type: 'reasoning', decoder: 'crf' },
    initializer: {
      regexes: [['^(text_field_embedder|encoder)\\.', { type: 'pretrained', weights_file_path: archive }]],
    },
  },
  data_loader+: { batch_size: 4 },
}
