"""The encoder that is told of case and layout, in torch and as an export."""

import pytest
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from ner_reasoning import Document, export, load
from ner_reasoning.inference.decoding.piece_shapes import ShapedCutter
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.text.splitting.gaps import gaps_of
from tests.helpers import assert_same_entities, demo_texts, tiny_config, train


def test_each_gap_has_its_kind():
    text = "a,b c\td  e\r\nf\n \ng\u200b."
    gaps = gaps_of(text, Splitter("en")(Document(text)).sentences)
    assert [gap for row in gaps for gap in row] == [4, 0, 0, 1, 2, 2, 3, 4, 0]


def test_a_piece_has_its_words_case_and_gap():
    pieces = ["[UNK]", "an", "##na", "u", "s", ".", "7"]
    tokenizer = Tokenizer(models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    cut = ShapedCutter(tokenizer.to_str(), unknown=0)
    ids, shapes, firsts = cut(["ANNA", "U.s", ".....", "7", "\ufffd"], [4, 1, 0, 2, 1])
    assert ids.tolist() == [1, 2, 3, 5, 4, 5, 6, 0] and firsts.tolist() == [0, 2, 5, 6, 7]
    cases_and_gaps = [(2, 4), (2, 5), (1, 1), (5, 0), (0, 0), (5, 0), (3, 2), (5, 1)]
    assert shapes.tolist() == [1 + 6 * case + gap for case, gap in cases_and_gaps]


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_bert):
    settings = tiny_config(
        "shaped",
        dataset_reader__token_indexers__encoder__model_name=tiny_bert,
        model__text_field_embedder__token_embedders__encoder__pretrained_file=tiny_bert,
    )
    return train(settings, tmp_path_factory.mktemp("shaped"))


def test_a_word_is_its_first_piece_whatever_is_beside_it(run):
    backend = load(run.archive).backend
    embedder = backend.model.text_field_embedder.token_embedder_encoder
    documents = [backend.splitter(Document(text)) for text in ("Al met Bo", "Oh", "x y " * 40)]
    (chunk,) = backend.batch(documents).chunks
    (group,) = [group for group in chunk.groups if 0 in group.rows]
    row, tensors = group.rows.tolist().index(0), group.text["encoder"]

    ids = torch.tensor([[2, *tensors["ids"][row, :7], 3]])
    shapes = torch.tensor([[0, *tensors["shapes"][row, :7], 0]])
    inputs = embedder.transformer.get_input_embeddings()(ids) + embedder.shapes(shapes)
    expected = embedder.transformer(inputs_embeds=inputs).last_hidden_state[0, [1, 3, 6]]
    assert embedder.shapes.weight.any()
    torch.testing.assert_close(embedder(**tensors)[row, :3], expected)


def test_its_export_gives_the_archives_entities(run, tmp_path):
    texts = [*demo_texts("english")[:4], "", "A\tB\n\n" + "-" * 99]
    export(run.archive, tmp_path / "float")
    found = [
        list(load(model, threshold=0.1).pipe(texts)) for model in (run.archive, tmp_path / "float")
    ]
    assert_same_entities(*found)
    assert export(run.archive, tmp_path / "int8", int8=True).greatest_difference < 0.1
