// The Chinese corpora that `base-zh` learns from, under one set of labels.
// ner_reasoning/bases/README.md has their credit and terms.
local common = import '../common.libsonnet';

local dates = @'([0-9〇一二三四五六七八九]{4}年)?[0-9一二三四五六七八九十]{1,2}月([0-9一二三四五六七八九十]{1,3}日)?|[0-9]{4}年(?!代)';
local roles = '[甲乙丙]方|[原被]告人?|被?上诉人|被?申请人|第三人|用人单位|劳动者|公司|(人民)?法院|本院|仲裁委员会|某';
local conventions = [
  { type: 'trim', labels: ['PER', 'ORG'], pattern: '([原被]告人?|被?上诉人|被?申请人)' },
  { type: 'relabel', labels: ['PER', 'ORG', 'LOC'], pattern: roles },
  { type: 'mark', label: 'TIME', pattern: dates },
];
local open(path) = { path: common.data(path), unmarked: ['TIME', 'ID'], transforms: conventions };
local weibo(split) = open('weibo/' + split + '.txt.gz') {
  labels: [['NOM', 'O'], ['PER', 'PER'], ['ORG', 'ORG'], ['LOC|GPE', 'LOC']],
  join: true,
};

// `invented` is the folder that `python -m experiments.bases.invent` wrote, with the court cases
// that a model has labelled.
function(invented, seed=13)
  local papers(split) = { path: invented + '/chinese_' + split + '.jsonl' };
  local cases = open('') {
    path: invented + '/court_cases.jsonl',
    transforms+: [{ type: 'document_vote', labels: ['PER', 'ORG', 'LOC'] }],
  };
  {
    train_data_path: {
      corpora: [
        papers('train') { tokens: 200000 },
        open('uner_zh/train.txt.gz') { tokens: 150000 },
        open('uner_zh/test.txt.gz') { tokens: 18000 },
        open('open/uner_zh_pud.jsonl.gz') { tokens: 34000, join: true },
        weibo('train') { tokens: 60000 },
        cases { tokens: 45000 },
      ],
      seed: seed,
    },
    validation_data_path: {
      corpora: [
        open('uner_zh/dev.txt.gz') { tokens: 12000 },
        weibo('dev') { tokens: 4000 },
        papers('dev') { tokens: 4000 },
      ],
    },
  }
