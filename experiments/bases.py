"""Rebuilds a shipped base model: python -m experiments.bases NAME OUTPUT.

The corpora are in $NER_DATA, and ner_reasoning/bases/README.md has their credit and terms. OUTPUT
is a folder to work in.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from experiments.shared_cache import shared_cache
from ner_reasoning import Document, Entity, read_documents
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.packing import pack_without_encoder
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.model_paths import BASES
from ner_reasoning.shipped import shipped
from ner_reasoning.text.languages import LANGUAGES

# Re-DocRED calls these places. Most corpora do not, and nobody would look for them in an index of
# places, so they become MISC.
_NATIONALITIES = """
    Afghan African Albanian American Anatolian Angolan Antillean Argentine Armenian Asian Australian
    Austrian Bangladeshi Barbadian Belgian Beninese Brazilian British Bulgarian Byzantine Cambodian
    Canadian Catalan Caucasian Chilean Chinese Colombian Croatian Cuban Czech Danish Dutch
    Ecuadorian Egyptian Emirati English Englishman Equatoguinean European Filipino Finnish Flemish
    French Georgian German Ghanaian Greek Guinean Hanoverian Hungarian Iberian Indian Indonesian
    Iranian Irish Irishman Israeli Italian Jamaican Japanese Jewish Kenyan Korean Kurdish
    Liverpudlian Luxembourgish Madeiran Malaysian Mancunian Mexican Milanese Minnesotan Moldavian
    Nepalese Norwegian Ottoman Pakistani Palestinian Panamanian Papuan Paraguayan Parisian Parthian
    Persian Peruvian Philippine Polish Portuguese Prussian Qatari Rhodesian Roman Romanian Russian
    Scandinavian Scottish Serbian Sicilian Singaporean Soviet Spanish Swedish Swiss Syrian Taiwanese
    Tanzanian Thai Tibetan Tunisian Turkish Ugandan Ukrainian Uzbek Venetian Venezuelan Victorian
    Vietnamese Welsh Zambian
"""
_WEIBO_LABELS = {"PER.NAM": "PER", "ORG.NAM": "ORG", "LOC.NAM": "LOC", "GPE.NAM": "LOC"}
_HELD_OUT = 100  # of Re-DocRED's documents, for the temperature and the coverage
_EPOCHS = 6

Splits = tuple[list[Document], list[Document]]


def english(data: Path) -> Splits:
    nationalities = set(_NATIONALITIES.split())

    def relabelled(entity: Entity) -> Entity:
        last = entity.text.split()[-1]
        is_nationality = entity.label == "LOC" and {last, last.removesuffix("s")} & nationalities
        return replace(entity, label="MISC") if is_nationality else entity

    documents = [
        replace(document, entities=list(map(relabelled, document.entities)))
        for split in ("dev", "test")
        for document in read_documents(data / "redocred" / f"{split}.jsonl.gz")
    ]
    return documents[:-_HELD_OUT], documents[-_HELD_OUT:]


def chinese(data: Path) -> Splits:
    def read(split: str) -> list[Document]:
        posts = read_documents(data / "weibo" / f"{split}.txt.gz", labels=_WEIBO_LABELS)
        with_names = [post for post in posts if post.entities]
        return read_documents(data / "uner_zh" / f"{split}.txt.gz") + with_names

    return read("train"), read("dev")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=BASES)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    language = next(each for each in LANGUAGES.values() if args.name in (each.base, each.fast_base))
    train, dev = {"en": english, "zh": chinese}[language.code](Path(os.environ["NER_DATA"]))
    tune_process()
    with tempfile.TemporaryDirectory() as folder, shared_cache(args.output):
        write_file(Path(folder, "train.jsonl"), jsonl_lines(train))
        write_file(Path(folder, "dev.jsonl"), jsonl_lines(dev))
        options = Options.of(
            Path(folder, "train.jsonl"),
            dev=Path(folder, "dev.jsonl"),
            base="none",
            preset="balanced" if args.name == language.base else "fast",
            language=language.code,
            epochs=_EPOCHS,
        )
        scores = fit_folder(options, args.output / args.name)["dev"]
    first, last = 100 * (scores["first_pass_f1"] or 0), 100 * scores["overall"]["f1"]
    print(f"F1 {last:.2f}, first pass {first:.2f}")
    pack_without_encoder(
        args.output / args.name, language.encoder, shipped("bases") / f"{args.name}.tar.gz"
    )


if __name__ == "__main__":
    main()
