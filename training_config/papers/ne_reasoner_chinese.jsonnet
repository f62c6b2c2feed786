// NE-Reasoner's second experiment (Table 6): characters with no CNN, and a whole document's pool.
// The paper's judgments are private. For your own, change the corpus to their folder in NER_DATA.
local common = import '../common.libsonnet';

(import 'ne_reasoner.libsonnet')(
  corpus='peoples_daily',
  language='zh',
  vectors={ file: common.data('vectors/zh_chars.100d.txt.gz'), dim: 100, lowercase: false },
  character_cnn=false,
  pool='document',
) + { trainer+: { num_epochs: 5 } }
