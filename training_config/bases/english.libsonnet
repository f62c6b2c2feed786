// The English corpora that the ready models learn from, under one set of labels.
// ner_reasoning/bases/README.md has their credit and terms.
local common = import '../common.libsonnet';

local any_of(words) = '(' + std.join('|', std.split(std.strReplace(std.stripChars(words, '\n'), '\n', ' '), ' ')) + ')';

local nationalities = any_of(|||
  Afghan African Albanian Algerian American Anatolian Angolan Antillean Arab Argentine Armenian
  Asian Australian Austrian Austro-Hungarian Bangladeshi Barbadian Belarusian Belgian Beninese
  Bolivian Bosnian Brazilian British Bulgarian Burmese Byzantine Cambodian Canadian Catalan
  Caucasian Chilean Chinese Colombian Croatian Cuban Cypriot Czech Danish Dutch Ecuadorian
  Egyptian Emirati English Englishman Equatoguinean Estonian Ethiopian European Filipino Finnish
  Flemish French Georgian German Ghanaian Greek Guinean Hanoverian Hungarian Iberian Icelandic
  Indian Indonesian Iranian Iraqi Irish Irishman Israeli Italian Jamaican Japanese Jewish
  Jordanian Kenyan Korean Kurdish Kuwaiti Lankan Latvian Lebanese Libyan Lithuanian Liverpudlian
  Luxembourgish Macedonian Madeiran Malaysian Maltese Mancunian Mexican Milanese Minnesotan
  Moldavian Mongolian Moroccan Nepalese Nigerian Norwegian Ottoman Pakistani Palestinian
  Panamanian Papuan Paraguayan Parisian Parthian Persian Peruvian Philippine Polish Portuguese
  Prussian Qatari Rhodesian Roman Romanian Russian Saudi Scandinavian Scottish Serbian Sicilian
  Singaporean Slovak Slovenian Somali Soviet Spanish Sudanese Swedish Swiss Syrian Taiwanese
  Tanzanian Thai Tibetan Tunisian Turkish Ugandan Ukrainian Uzbek Venetian Venezuelan Victorian
  Vietnamese Welsh Zambian Zimbabwean
|||);
local titles = any_of(|||
  Mr Mrs Ms Miss Mx Dr Doctor Prof Professor Sir Dame Lord Lady Judge Justice Hon Honorable Rev
  Reverend Senator Sen President Chairman Governor Mayor Officer Detective Sergeant Sgt Captain
  Colonel General Admiral Nurse Shri Sri Smt Madam Uncle Aunt Auntie Teacher Manager Director
|||);
local roles = any_of(|||
  Company Corporation Parent Buyer Seller Purchaser Tenant Landlord Lessor Lessee Lender Borrower
  Executive Employee Employer Consultant Contractor Client Customer Supplier Vendor Distributor Agent
  Licensor Licensee Trustee Owner Holder Issuer Investor Bank Partnership Trust Fund Board Committee
  Party Recipient Provider Manager Sponsor Reseller Guarantor Subsidiary Affiliate Territory Premises
  Court Commission Plaintiff Defendant Appellant Government Agency Department Council State City
  Patient Doctor Chair Merger\sSub Board\sof\sDirectors Compensation\sCommittee
|||);

// These hold for every corpus: a nationality is no place, a title is no part of a name, and a role is no name.
local conventions = [
  { type: 'relabel', labels: ['LOC'], pattern: @'(\w+ )?' + nationalities + 's?', to: 'MISC' },
  { type: 'trim', labels: ['PER', 'PER|ORG'], pattern: @'(?i)(' + titles + @'(\.\s*|\s+|$))+' },
  { type: 'relabel', labels: ['PER', 'ORG', 'LOC'], pattern: @'(?i)(the\s)?(' + roles + 's?|the|of|and)' },
];

local encyclopedic = [
  ['^(PER|person|politician|writer|musicalartist|scientist|researcher)', 'PER'],
  ['^(ORG|organi|politicalparty|band|university|magazine|group|corporation)', 'ORG'],
  ['^(LOC|location|country|place)', 'LOC'],
  ['^building', 'LOC|ORG'],
  ['^(TIME|time)', 'TIME'],
  ['^NUM', 'NUM'],
  ['^(MISC|art|event|election|award|book|album|song|poem|creative|other-(award|law|language))', 'MISC'],
  ['', 'O|MISC'],
];
local legal = [
  ['JUDGE|LAWYER|WITNESS|PERSON', 'PER'],
  ['PETITIONER|RESPONDENT', 'PER|ORG'],
  ['COURT|ORG', 'ORG'],
  ['GPE', 'LOC|ADDRESS'],
  ['DATE', 'TIME'],
  ['CASE', 'O|ID|TIME|NUM'],
  ['STATUTE', 'MISC'],
  ['PROVISION', 'O|NUM'],
  ['', 'O|PER|ORG|LOC|MISC|TIME|NUM|ID'],
];
local personal = [
  ['^(PERSON|NAME$|(first_|last_)?name$)', 'PER'],
  ['(?i)STREET|ZIP|POSTAL|postcode', 'ADDRESS'],
  ['(?i)ORGANI|company', 'ORG'],
  ['GEOGRAPHIC', 'LOC|ORG|ADDRESS'],
  ['GPE|LOCATION|^(city|county|state|country)$', 'LOC|ADDRESS'],
  ['(?i)DATE|TIME', 'TIME'],
  ['NRP|NATIONALITY', 'MISC'],
  ['(?i)SALARY|^AGE$|SIZE', 'O|NUM'],
  ['(?i)NUMBER|_ID$|ADDRESS|IBAN|SSN|CARD|CODE|USER_?NAME|KEY|PLATE|HANDLE|IDENTIFIER|TOKEN|LICENSE|URL|DOMAIN|email|ipv|password|pin$', 'ID'],
  ['', 'O|MISC'],
];

local open(name, labels, unmarked, join=true) = {
  path: common.data('open/' + name + '.jsonl.gz'),
  labels: labels,
  unmarked: unmarked,
  join: join,
  transforms: conventions,
};
local redocred(split) = open('', encyclopedic, [], join=false) { path: common.data('redocred/' + split + '.jsonl.gz') };
// A model labelled these, and it gave some names more than one label in a document.
local taught(name) = open('taught_' + name, [], ['MISC', 'TIME', 'NUM'], join=false) {
  labels: [['MISC|TIME|NUM', 'O']],
  transforms+: [{ type: 'document_vote', labels: ['PER', 'ORG', 'LOC'] }],
};
local others = ['TIME', 'NUM', 'MISC'];

// `invented` is the folder that `python -m experiments.bases.invent` wrote.
function(invented, tokens, seed=13)
  local papers(split) = { path: invented + '/english_' + split + '.jsonl', unmarked: others };
  // Each corpus, with its share of the tokens in percent.
  local shares = [
    [papers('train'), 22],
    [redocred('dev'), 6],
    [redocred('test'), 6],
    [open('fewnerd_dev', encyclopedic, others), 9],
    [open('fewnerd_more', encyclopedic, others), 7],
    [open('crossner_train', encyclopedic, ['TIME', 'NUM']), 3],
    [open('gum', encyclopedic, others + ['ID'], join=false), 5],
    [open('wnut17_train', encyclopedic, others + ['ID']), 4],
    [open('uner_en_pud', encyclopedic, others), 2],
    [open('indian_legal_train', legal, others + ['ID', 'ADDRESS']), 4],
    [open('presidio_synth', personal, ['NUM']), 1],
    [open('pii_anon', personal, others + ['PER']), 2],
    [open('asq_phi', personal, ['TIME', 'NUM']), 1],
    [open('lifebench_pii', [['PERSON', 'PER'], ['ORG', 'ORG|MISC|LOC|PER'], ['LOC', 'O|LOC|ORG|ADDRESS'], ['PHONE|EMAIL', 'ID'], ['', 'O|ID']], others + ['LOC', 'ORG'], join=false), 2],
    [taught('cuad'), 5],
    [taught('edgar_agreements'), 4],
    [taught('maud'), 1],
    [taught('contractnli'), 1],
    [taught('masc'), 6],
    [taught('us_opinions'), 3.5],
    [taught('us_government'), 2.5],
    [taught('qmsum'), 1.5],
    [taught('aci_bench'), 0.75],
    [taught('mts_dialog'), 0.75],
  ];
  {
    train_data_path: {
      corpora: [each[0] { tokens: std.round(tokens * each[1] / 100) } for each in shares],
      transforms: [
        { type: 'other_names', rate: 0.35, names_file: invented + '/names.txt', people: ['PER'], others: ['ORG', 'LOC'] },
        { type: 'other_case', rate: 0.1 },
        { type: 'line_breaks', rate: 0.12 },
        { type: 'ocr_noise', rate: 0.06 },
      ],
      seed: seed,
    },
    // No ready model has trained on these, nor have the weights that `base-en` began from.
    validation_data_path: {
      corpora: [
        open('crossner_test', encyclopedic, ['TIME', 'NUM']) { tokens: 10000 },
        open('indian_legal_test', legal, others + ['ID', 'ADDRESS']) { tokens: 6000 },
        open('wnut17_test', encyclopedic, others + ['ID']) { tokens: 8000 },
        open('nemotron_pii', personal, others + ['PER'], join=false) { tokens: 4000 },
        papers('dev') { tokens: 3000 },
      ],
    },
  }
