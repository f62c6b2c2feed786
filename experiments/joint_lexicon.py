"""The words of several lexicons that occur in a corpus, which on it match as all their words do:
python -m experiments.joint_lexicon CORPUS OUT LEXICON...
"""

import sys

from ner_reasoning import read_documents
from ner_reasoning.files.saving import write_file
from ner_reasoning.names.matching import Matcher
from ner_reasoning.names.word_lists import read_entries
from ner_reasoning.text.characters import canonical


def main(corpus: str, output: str, *lexicons: str) -> None:
    words = sorted(
        {entry.word for path in lexicons for entry in read_entries(path) if entry.word[1:]}
    )
    matcher = Matcher({word: number for number, word in enumerate(words)})
    texts = (canonical(document.text) for document in read_documents(corpus))
    found = {number for text in texts for *_, number in matcher.find(text)}
    write_file(output, (words[number] + "\n" for number in sorted(found)))


if __name__ == "__main__":
    main(*sys.argv[1:])
