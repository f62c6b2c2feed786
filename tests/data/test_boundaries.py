"""What a model is told of the splitting: its boundaries, and the pieces of whole words."""

import pytest
import torch
import transformers
from allennlp.data import Batch, Vocabulary
from tokenizers import Tokenizer, models, pre_tokenizers

from ner_reasoning.data.boundary_indexer import BoundaryIndexer
from ner_reasoning.data.piece_indexer import PieceIndexer
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.inference.decoding.piece_cutter import PieceCutter
from ner_reasoning.modules.token_embedders.boundary_embedder import BoundaryEmbedder
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.text.splitting.boundaries import AFTER_DOUBTFUL_END, APART, BOUNDARIES, IN_WORD
from tests.helpers import write_jsonl

PIECES = ["<unk>", "▁", "▁한도", "윤은", "▁250", "mg", ",", "▁한", "도", "윤", "은"]


def indexed(tmp_path, text, indexer, **settings):
    """The vocabulary, and the tensors of a text of one sentence."""
    path = write_jsonl(tmp_path / "corpus.jsonl", [{"text": text, "entities": []}])
    reader = NerDocumentsReader({"x": indexer}, **settings)
    batch = Batch(list(reader.read(str(path))))
    batch.index_instances(vocab := Vocabulary.from_instances(batch))
    tensors = batch.as_tensor_dict()
    if "tokens" in tensors:
        return vocab, tensors["tokens"]["x"]
    return vocab, tensors["documents"].chunks[0].groups[0].text["x"]


def sentence_pieces(**settings):
    """A cutter whose tokenizer is of XLM-R's kind."""
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return PieceCutter(tokenizer.to_str(), 0, False, False, **settings)


@pytest.mark.parametrize("unit", ["document", "sentence"])
def test_the_boundaries_reach_a_model(tmp_path, unit):
    _, tensors = indexed(tmp_path, "Dr. Li took 250mg", BoundaryIndexer(), unit=unit)
    expected = [APART, APART, AFTER_DOUBTFUL_END, APART, APART, IN_WORD]
    assert tensors["boundaries"].tolist() == [expected]


def test_boundaries_are_drawn_at_random_only_in_training():
    embedder, boundaries = BoundaryEmbedder(noise=0.3), torch.full((1, 3000), APART)
    is_drawn = (embedder(boundaries)[0, :, None] == embedder.vectors.weight[list(BOUNDARIES)]).all(
        -1
    )
    assert is_drawn.float().mean(0).tolist() == pytest.approx([0.8, 0.1, 0.1], abs=0.03)
    assert torch.equal(embedder.eval()(boundaries), embedder.vectors(boundaries))


def test_tokens_share_the_pieces_of_their_word_and_get_no_bare_space():
    tokens = [*"한도윤은", "250", "mg", ","]
    boundaries = [APART, IN_WORD, IN_WORD, IN_WORD, APART, IN_WORD, APART]
    new = sentence_pieces(whole_words=True, keep_bare_spaces=False)
    assert new(tokens, boundaries) == [(2,), (~2,), (3,), (~3,), (4,), (5,), (6,)]
    assert sentence_pieces()(tokens, boundaries) == [
        (7,),
        (1, 8),
        (1, 9),
        (1, 10),
        (4,),
        (1, 5),
        (1, 6),
    ]


def test_a_grapheme_has_the_states_of_its_pieces_in_the_uncut_text(tmp_path, tiny_roberta):
    text = "Anna met Quillfeather in Leeds"
    vocab, tensors = indexed(tmp_path, text, PieceIndexer(str(tiny_roberta)), finer=["graphemes"])
    encoder = PretrainedEncoder(vocab, str(tiny_roberta), 2, 2).eval()

    inputs = transformers.AutoTokenizer.from_pretrained(tiny_roberta)(
        f" {text}", return_tensors="pt"
    )
    model = transformers.AutoModel.from_pretrained(tiny_roberta).float().eval()
    states = model(**inputs, output_hidden_states=True).hidden_states[2][0]
    pieces = [inputs.char_to_token(1 + at) for at, letter in enumerate(text) if letter != " "]
    assert len(set(pieces)) < len(pieces)
    torch.testing.assert_close(encoder(**tensors)[0], states[pieces], atol=1e-4, rtol=0)


@pytest.mark.parametrize(("splitting", "is_kept"), [(2, True), (3, False)])
def test_an_older_model_keeps_its_bare_spaces(tmp_path, tiny_roberta, splitting, is_kept):
    indexer = PieceIndexer(str(tiny_roberta))
    _, tensors = indexed(tmp_path, "Anna § Leeds", indexer, splitting=splitting)
    space = transformers.AutoTokenizer.from_pretrained(tiny_roberta).convert_tokens_to_ids("Ġ")
    assert (space + 1 in tensors["pieces"]) == is_kept
