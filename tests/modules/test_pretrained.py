import json
import shutil
from types import SimpleNamespace

import _jsonnet
import numpy as np
import pytest
import torch
import transformers
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance, Token, TokenIndexer, Vocabulary
from allennlp.data.fields import TextField
from allennlp.models.archival import load_archive
from hypothesis import given, strategies
from sklearn.decomposition import PCA

from ner_reasoning.data.piece_indexer import PieceIndexer
from ner_reasoning.inference.decoding.windows import windows
from ner_reasoning.modules.token_embedders.piece_vectors import PieceVectors
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.modules.token_embedders.standardiser import Standardiser
from tests.helpers import DEMO, ROOT, config, train

PASSAGES = ["Anna Marlow met Quillfeather in Leeds .", "She won .", "He won ."]


def indexed(folder, passages, **options):
    indexers = {"x": PieceIndexer(str(folder), **options)}
    fields = [TextField(list(map(Token, text.split())), indexers) for text in passages]
    batch = Batch([Instance({"text": field}) for field in fields])
    batch.index_instances(vocab := Vocabulary.from_instances(batch))
    return vocab, batch.as_tensor_dict()["text"]["x"]["pieces"]


def by_transformers(folder, text, mix):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    model = transformers.AutoModel.from_pretrained(folder).float().eval()
    inputs = tokenizer(text.split(), is_split_into_words=True, return_tensors="pt")
    states = mix(torch.cat(model(**inputs, output_hidden_states=True).hidden_states))
    spans = map(inputs.word_to_tokens, range(len(text.split())))
    return torch.stack([states[start:end].mean(0) for start, end in spans])


@pytest.mark.parametrize(
    ("layers", "tuned", "mix"),
    [
        (None, 0, lambda layers: layers.mean(0)),
        (2, 0, lambda layers: layers[:3].mean(0)),
        (3, 2, lambda layers: (layers[:2].mean(0) + layers[3]) / 2),
        (2, 2, lambda layers: layers[2]),
    ],
)
def test_words_equal_those_of_transformers_on_each_passage_alone(tiny_roberta, layers, tuned, mix):
    vocab, pieces = indexed(tiny_roberta, PASSAGES)
    encoder = PretrainedEncoder(vocab, str(tiny_roberta), layers, tuned).eval()
    expected = torch.cat([by_transformers(tiny_roberta, text, mix) for text in PASSAGES])
    torch.testing.assert_close(encoder(pieces)[pieces.any(-1)], expected, atol=1e-4, rtol=0)

    encoder.read_ahead(pieces)
    cached = encoder(pieces)[pieces.any(-1)]
    torch.testing.assert_close(cached, expected, atol=2e-2, rtol=0)
    if tuned:
        cached.square().sum().backward()
        learning = [p for p in encoder.parameters() if p.requires_grad]
        assert learning and all(p.grad is not None for p in learning)


def test_in_training_the_frozen_layers_read_each_passage_once(tiny_roberta):
    vocab, pieces = indexed(tiny_roberta, PASSAGES)
    encoder, rows = PretrainedEncoder(vocab, str(tiny_roberta), tuned_layers=1), []
    encoder.transformer.lower.register_forward_hook(lambda _, ids, __: rows.append(len(ids[0])))
    for batch in (pieces[:2], pieces, pieces.flip(0)):
        encoder.train()(batch)
    assert sum(rows) == len(PASSAGES)


@given(strategies.integers(1, 300), strategies.integers(1, 40))
def test_windows_fit_and_keep_each_piece_once(length, limit):
    pieces = list(range(length))
    own = windows(length, limit)
    assert all(len(pieces[window.read]) <= limit for window in own)
    assert [piece for window in own for piece in pieces[window.read][window.kept]] == pieces


def test_a_passage_past_the_limit_is_read_to_its_end(tiny_bert):
    long = "abc " * 30
    vocab, pieces = indexed(tiny_bert, [f"A {long} x \ufffd", f"A {long} y \ufffd"])
    first, second = PretrainedEncoder(vocab, str(tiny_bert)).eval()(pieces)
    torch.testing.assert_close(first[:20], second[:20])
    assert (first[-2] - second[-2]).abs().max() > 0.1 and first[-1].abs().max() > 0.1


def test_case_is_restored_only_where_it_says_nothing(tiny_roberta):
    text = "the company opened in Leeds"
    forms = [text, text.upper(), text.lower(), "the COMPANY opened in Leeds"]
    plain, upper, lower, stressed = indexed(tiny_roberta, forms)[1].tolist()
    assert plain == upper == lower != stressed
    plain, upper = indexed(tiny_roberta, forms[:2], restore_case=False)[1].tolist()
    assert plain != upper


def test_both_scripts_get_the_same_pieces(tiny_roberta):
    simple, traditional = indexed(tiny_roberta, ["刘 东 华 着 卫", "劉 東 華 著 衞"])[1].tolist()
    assert simple == traditional


def test_standardising_goes_by_training_tokens_alone():
    standardiser, seen = Standardiser(2), torch.randn(10_000, 2) * torch.tensor([9, 0.5]) + 3
    for batch in seen.split(1000):
        standardiser(batch)
    new = torch.randn(5, 2) * 100
    expected = (new - seen.mean(0)) / seen.std(0)
    torch.testing.assert_close(standardiser(new), expected, atol=0.01, rtol=0.01)


def test_piece_vectors_are_means_of_principal_components(tiny_roberta):
    vocab, pieces = indexed(tiny_roberta, PASSAGES[:1])
    table = transformers.AutoModel.from_pretrained(tiny_roberta).get_input_embeddings().weight
    reduced = PCA(4, svd_solver="full").fit_transform(table.detach().double().numpy())
    expected = np.stack([reduced[word[word > 0].numpy() - 1].mean(0) for word in pieces[0]])
    expected *= 0.5 / reduced.std()
    actual = PieceVectors(vocab, 4, str(tiny_roberta)).eval()(pieces)[0].numpy()
    # The products of the words do not depend on the order and the signs of the components.
    np.testing.assert_allclose(actual @ actual.T, expected @ expected.T, atol=0.01)


def test_piece_vectors_that_are_neither_saved_nor_fetched_are_missed(tiny_roberta):
    vocab, _ = indexed(tiny_roberta, PASSAGES[:1])
    with pytest.raises(RuntimeError, match=r'Missing key.*"vectors"'):
        PieceVectors(vocab, 4, fetched_from="").load_state_dict({})


def test_piece_vectors_are_the_same_whichever_way_the_axes_are_found(tiny_roberta, monkeypatch):
    vocab, _ = indexed(tiny_roberta, PASSAGES[:1])
    expected, eigh = PieceVectors(vocab, 4, str(tiny_roberta)).vectors, torch.linalg.eigh

    def reversed_axes(matrix):
        return SimpleNamespace(eigenvectors=-eigh(matrix).eigenvectors)

    monkeypatch.setattr(torch.linalg, "eigh", reversed_axes)
    assert torch.equal(PieceVectors(vocab, 4, str(tiny_roberta)).vectors, expected)


def test_mistakes_in_a_config(tiny_roberta):
    vocab, pieces = indexed(tiny_roberta, PASSAGES)
    with pytest.raises(ConfigurationError, match="has 3 layers"):
        PretrainedEncoder(vocab, str(tiny_roberta), layers=4)
    with pytest.raises(ConfigurationError, match="use the indexer `word_pieces`"):
        PretrainedEncoder(Vocabulary(), str(tiny_roberta))
    for embedder in (PretrainedEncoder, PieceVectors):
        with pytest.raises(ConfigurationError, match="needs a `pretrained_file`"):
            embedder(vocab)(pieces)


def test_in_a_stock_model_whose_archive_needs_no_encoder_folder(tmp_path, tiny_roberta):
    folder = str(shutil.copytree(tiny_roberta, tmp_path / "encoder"))
    settings = config("training_config/compose/simple_tagger_with_reader.jsonnet")
    settings["dataset_reader"]["token_indexers"] = {
        "x": {"type": "word_pieces", "model_name": folder}
    }
    embedder = {"type": "pretrained_encoder", "pretrained_file": folder, "tuned_layers": 1}
    settings["model"]["text_field_embedder"] = {"token_embedders": {"x": embedder}}
    settings["model"]["encoder"] = {"type": "fused_bilstm", "input_size": 32, "hidden_size": 8}
    settings["train_data_path"] = DEMO / "english" / "dev.jsonl"
    settings["trainer"].update(num_epochs=2, callbacks=[{"type": "frozen_weights"}])
    run = train(settings, tmp_path / "run")
    shutil.rmtree(folder)

    archive = load_archive(run.archive)

    run.model.text_field_embedder.token_embedder_x.cache = None
    instance = archive.dataset_reader.text_to_instance("Anna Marlow met us.")
    archive.dataset_reader.apply_token_indexers(instance)
    before, after = (m.eval().forward_on_instance(instance) for m in (run.model, archive.model))
    np.testing.assert_allclose(before["logits"], after["logits"], atol=1e-6)
    (checkpoint,) = run.folder.glob("model_state_*.th")
    keys = json.dumps(list(torch.load(checkpoint)))
    assert ".upper." in keys and ".lower." not in keys


def test_the_stock_transformer_configs_give_roberta_its_prefix_space(tiny_roberta):
    text = _jsonnet.evaluate_file(
        str(ROOT / "training_config/recommended/english_transformer.jsonnet"),
        tla_vars={"model_name": str(tiny_roberta)},
        ext_vars={"NER_DATA": ""},
    )
    settings = json.loads(text)["dataset_reader"]["token_indexers"]["transformer"]
    indexer = TokenIndexer.from_params(Params(settings))
    ids = indexer.tokens_to_indices([Token("the"), Token("company")], Vocabulary())["token_ids"]
    assert ids == transformers.AutoTokenizer.from_pretrained(tiny_roberta)(" the company").input_ids
