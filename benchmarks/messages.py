"""Times a Redactor on a corpus that is cut into messages, in milliseconds of one core."""

import time

import numpy as np
from more_itertools import chunked

from ner_reasoning import Redactor, load, read_documents


def run(corpus: str, model: str = "base-en", words: int = 50) -> None:
    tagger = load(model)
    tagger.backend.threads = 1
    texts = [document.text.split() for document in read_documents(corpus)]
    messages = [" ".join(part) for text in texts for part in chunked(text, words)]
    messages = [message for message in messages if len(message.split()) == words]
    Redactor(tagger).redact("Anna Berg is on 020 7946 0958.")  # This loads the word lists.
    redactor, times = Redactor(tagger), []
    for message in messages:
        started = time.process_time()
        redactor.redact(message)
        times.append(1000 * (time.process_time() - started))
    median, slow = np.percentile(times, [50, 95])
    print(f"{len(times)} messages: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
