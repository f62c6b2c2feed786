import json
import shutil

import pytest
import transformers

from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained
from ner_reasoning.text.errors import DataError


def edited(source, folder, name, edit):
    shutil.copytree(source, folder, dirs_exist_ok=True)
    saved = json.loads((folder / name).read_bytes())
    edit(saved)
    (folder / name).write_text(json.dumps(saved))
    return str(folder)


def test_a_tokenizer_saved_by_a_later_tokenizers_loads_with_no_slow_one(tmp_path, tiny_roberta):
    def as_pairs(saved):
        saved["model"]["merges"] = [merge.split(" ") for merge in saved["model"]["merges"]]

    later = edited(tiny_roberta, tmp_path, "tokenizer.json", as_pairs)
    (tmp_path / "merges.txt").unlink()
    (tmp_path / "vocab.json").unlink()
    assert EncoderSpec.of(later)[1:] == EncoderSpec.of(str(tiny_roberta))[1:]


def test_a_tokenizer_file_that_cannot_be_read_gives_way_to_the_slow_one(tmp_path, tiny_bert):
    later = edited(
        tiny_bert, tmp_path, "tokenizer.json", lambda s: s.update(decoder={"type": "New"})
    )
    assert EncoderSpec.of(later)[1:] == EncoderSpec.of(str(tiny_bert))[1:]


def test_an_architecture_that_transformers_lacks_is_refused_by_name(tmp_path, tiny_bert):
    folder = edited(tiny_bert, tmp_path, "config.json", lambda c: c.update(model_type="modernbert"))
    with pytest.raises(DataError, match=r"transformers 4\.\S+ has no architecture 'modernbert'"):
        EncoderSpec.of(folder)


def test_a_checkpoint_that_lacks_weights_is_refused(tmp_path, tiny_bert):
    folder = edited(tiny_bert, tmp_path, "config.json", lambda c: c.update(num_hidden_layers=2))
    with pytest.raises(DataError, match=r"lacks 16 of the 39 weights .* encoder\.layer\.1\."):
        load_pretrained(transformers.AutoModel, folder)


def test_a_checkpoint_needs_no_pooler(tmp_path, tiny_bert):
    saved = transformers.BertModel.from_pretrained(tiny_bert, add_pooling_layer=False)
    saved.save_pretrained(tmp_path)
    loaded = load_pretrained(transformers.AutoModel, str(tmp_path))
    assert loaded.get_input_embeddings().weight.equal(saved.get_input_embeddings().weight)
