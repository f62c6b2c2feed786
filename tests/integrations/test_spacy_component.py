import pickle
import shutil
import subprocess
import sys

import pytest
import spacy

from tests.helpers import EXPORT, demo_texts, named


def entities(doc):
    return [(span.text, span.label_) for span in doc.ents]


@pytest.mark.parametrize(("language", "code"), [("english", "en"), ("chinese", "zh")])
def test_a_pipeline_tags_and_survives_saving(request, tmp_path, language, code):
    archive = shutil.copy(request.getfixturevalue(f"{language}_run").archive, tmp_path / "a.tar.gz")
    texts = ["", *demo_texts(language, "dev")]
    expected = list(map(named, request.getfixturevalue(f"{language}_tagger").pipe(texts)))
    nlp = spacy.blank(code)
    nlp.add_pipe("ner_reasoning", config={"archive": str(archive)})
    assert list(map(entities, nlp.pipe(texts, batch_size=4))) == expected
    assert any(expected)

    nlp.to_disk(tmp_path / "pipeline")
    content = nlp.to_bytes()
    archive.unlink()

    for restored in (spacy.load(tmp_path / "pipeline"), nlp.from_bytes(content)):
        assert [entities(restored(text)) for text in texts] == expected


def test_a_pipeline_that_has_used_an_export_can_be_pickled(tmp_path):
    nlp, text = spacy.blank("zh"), demo_texts("chinese")[0]
    nlp.add_pipe("ner_reasoning", config={"archive": str(shutil.copytree(EXPORT, tmp_path / "a"))})
    expected, content = entities(nlp(text)), pickle.dumps(nlp.get_pipe("ner_reasoning"))
    shutil.rmtree(tmp_path / "a")
    assert entities(pickle.loads(content)(nlp.make_doc(text))) == expected != []


def test_spacy_finds_the_factory_without_importing_allennlp():
    program = (
        "import sys; sys.modules['torch'] = None; import spacy;"
        "print(spacy.blank('en').has_factory('ner_reasoning'), 'allennlp' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"True", b"False"]
