"""Writes invented papers for the ready models to train on: python -m experiments.bases.invent OUT.

The templates are model-written, and the names and addresses in them are Faker's (MIT). Some names
of organisations and places come from Few-NERD, and ordinary phrases from other open corpora, which
are in $NER_DATA.
"""

import argparse
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from faker import Faker

from experiments.bases.grammar import Grammar
from ner_reasoning import read_documents
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.files.saving import write_file

_HERE = Path(__file__).parent
_ENGLISH = ["en_US", "en_US", "en_GB", "en_GB", "en_IN", "en_IE", "en_NZ", "en_CA", "en_AU"]
_ABROAD = ["de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL", "pt_BR", "sv_SE", "tr_TR", "id_ID"]
_ABROAD += ["fi_FI", "cs_CZ", "ro_RO", "da_DK", "sw", "yo_NG"]
_DOCUMENTS = {"train": 5000, "dev": 100}
_PHRASE = re.compile(r"(?<= )[a-z]{4,}(?: [a-z]+){3,8}(?=[ .,])")
_SWAPPED_NAMES = 30_000

Sources = dict[str, Callable[[], str]]


def _ordinary_phrases(data: Path) -> list[str]:
    """Gives runs of words in lower case from edited text, where these are hardly ever a name."""
    names = ("taught_masc", "taught_us_government", "taught_qmsum", "taught_mts_dialog")
    texts = (d.text for name in names for d in read_documents(data / "open" / f"{name}.jsonl.gz"))
    return sorted({phrase for text in texts for phrase in _PHRASE.findall(text)})


def english_sources(rng: Random, data: Path) -> Sources:
    home, abroad = ([Faker(locale) for locale in each] for each in (_ENGLISH, _ABROAD))
    chinese, japanese = Faker("zh_CN"), Faker("ja_JP")

    def fake(method: str, share_abroad: float) -> Callable[[], str]:
        return lambda: getattr(
            rng.choice(abroad if rng.random() < share_abroad else home), method
        )()

    def listed(*labels: str) -> Callable[[], str]:
        names = sorted({entity.text for entity in entities if entity.label in labels})
        return partial(rng.choice, names)

    documents = read_documents(data / "open" / "fewnerd_more.jsonl.gz")
    entities = [entity for document in documents for entity in document.entities]
    surname = fake("last_name", 0.35)
    phrases = _ordinary_phrases(data)

    def ordinary(max_words: int) -> Callable[[], str]:
        return lambda: " ".join(rng.choice(phrases).split()[: rng.randint(1, max_words)])

    return {
        "fake_first": fake("first_name", 0.3),
        "fake_last": surname,
        "asian_first": lambda: rng.choice([chinese, japanese]).first_romanized_name(),
        "asian_last": lambda: rng.choice([chinese, japanese]).last_romanized_name(),
        "coined": lambda: (
            surname()[: rng.randint(3, 4)] + surname()[-rng.randint(3, 5) :]
        ).title(),
        "fake_address": fake("address", 0.15),
        "fake_street": fake("street_address", 0.15),
        "fake_city": fake("city", 0.3),
        "fake_postcode": fake("postcode", 0.1),
        "fake_company": fake("company", 0.3),
        "fake_phone": fake("phone_number", 0.2),
        "fake_job": fake("job", 0),
        "fake_login": fake("user_name", 0.2),
        "fake_iban": fake("iban", 0.5),
        "fake_ip": fake("ipv4", 0),
        "fake_plate": fake("license_plate", 0),
        "fake_slogan": fake("catch_phrase", 0),
        "fake_word": fake("word", 0),
        "ordinary_words": ordinary(3),
        "ordinary_phrase": ordinary(9),
        "listed_company": listed("organization-company", "organization-education"),
        "listed_place": listed("location-GPE"),
        "number": lambda: str(rng.randint(1, 10 ** rng.randint(1, 3))),
        "day": lambda: str(rng.randint(1, 28)),
        "small": lambda: str(rng.randint(1, 12)),
        "year": lambda: str(rng.randint(1950, 2030)),
    }


def chinese_sources(rng: Random) -> Sources:
    fake, taiwan = Faker("zh_CN"), Faker("zh_TW")
    methods = "first_name last_name city_name province district"
    methods += " company_prefix phone_number ssn license_plate job user_name email word"
    return {f"fake_{method}": getattr(fake, method) for method in methods.split()} | {
        "fake_ip": fake.ipv4,
        "taiwan_address": taiwan.address,
        "taiwan_first": taiwan.first_name,
        "any_last": partial(rng.choice, sorted({fake.last_name() for _ in range(20_000)})),
        "number": lambda: str(rng.randint(1, 10 ** rng.randint(1, 3))),
        "day": lambda: str(rng.randint(1, 28)),
        "small": lambda: str(rng.randint(1, 12)),
        "year": lambda: str(rng.randint(1950, 2030)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--language", choices=["english", "chinese"], default="english")
    args = parser.parse_args()
    Faker.seed(13)
    rng = Random(13)
    if args.language == "english":
        sources = english_sources(rng, Path(os.environ["NER_DATA"]))
        kinds = ["fake_first", "fake_last", "fake_last", "asian_last", "coined", "coined"]
        names = {sources[rng.choice(kinds)]() for _ in range(_SWAPPED_NAMES)}
        write_file(args.output / "names.txt", [f"{n}\n" for n in sorted(names) if n.isalpha()])
    else:
        sources = chinese_sources(rng)
    grammar = Grammar(_HERE / f"{args.language}.grammar", sources, rng)
    for split, count in _DOCUMENTS.items():
        documents = (grammar.document("document") for _ in range(count))
        write_file(args.output / f"{args.language}_{split}.jsonl", jsonl_lines(documents))


if __name__ == "__main__":
    main()
