"""Sends documents to a language model, passage by passage, and collects its entities."""

import hashlib
import json
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Optional, Union

from tqdm import tqdm

from ner_reasoning.inference.tagging.progress import bar
from ner_reasoning.inference.tagging.streaming import readable
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.labelling.llm.client import KEY_VARIABLE, BadAnswerError, Client, RefusedError
from ner_reasoning.labelling.llm.prompt import Prompt, Quote, passages
from ner_reasoning.labelling.llm.quotes import place_quotes
from ner_reasoning.names.spreading import spread
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.text.wording import counted

# A model that gave a useless answer would give it again at the same temperature.
_TEMPERATURES = (0, 0.4, 0.8)
# No server has a reason to refuse this text.
_PROBE = "It rained on Monday."
_ALL_LOST = "none of the language model's quotes was in the text with a described label"


class Answers:
    """Keeps the answers so far in a file, so that no passage is paid for twice."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        self.known: dict[str, str] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # A run may have been killed in the middle of a line.
                self.known.update(json.loads(line))

    def add(self, key: str, answer: str) -> None:
        with self._lock:
            self.path.touch(0o600)
            with open(self.path, "a", encoding="ascii") as file:
                file.write("\n" + json.dumps({key: answer}))


class Labeller:
    """`quotes` counts those that the model gave, and `lost` those with no place or label."""

    def __init__(
        self, client: Client, prompt: Prompt, splitter: Splitter, answers: Answers, requests: int
    ) -> None:
        self.client, self.prompt, self.answers = client, prompt, answers
        self._splitter, self._requests = splitter, requests
        self.quotes = self.lost = 0
        self._bar = tqdm(disable=True)
        self._fatal: Optional[DataError] = None

    def announce(self, texts: Texts) -> tqdm:
        """Says how much text goes where, before any does. Returns the bar of the requests."""
        amount, count = "all of standard input", 0
        if all(file.is_file() for file in texts.files):
            documents = characters = 0
            for item in readable(texts.inputs()):
                document = item.document
                documents, characters = documents + 1, characters + len(document.text)
                count += len(list(passages(self._splitter(document))))
            amount = (
                f"{counted(characters, 'character')} of {counted(documents, 'document')}"
                f" in {counted(count, 'request')}"
            )
        examples, answered = len(self.prompt.examples), len(self.answers.known)
        print(
            f"Sending {amount} to {self.client.host}"
            + (", unencrypted" if self.client.is_exposed else "")
            + (f", each with {counted(examples, 'example')}" if examples else "")
            + (f"; {counted(answered, 'is', 'are')} answered already" if answered else "")
            + ".",
            file=sys.stderr,
            flush=True,
        )
        self._bar = bar("Labelling", count, sys.stderr) if count else tqdm(disable=None)
        return self._bar

    def __call__(self, documents: Sequence[Document]) -> list[Union[Document, BadAnswerError]]:
        """Gives an error for a document with no usable answer, and never a text with no names."""
        jobs = [
            (number, start, document.text[start:end])
            for number, document in enumerate(documents)
            for start, end in passages(self._splitter(document))
        ]
        spans: list[list[Span]] = [[] for _ in documents]
        errors: dict[int, BadAnswerError] = {}
        quoted = set()
        # Unlike an executor's, this pool's threads do not keep Ctrl-C waiting for their answers.
        with ThreadPool(self._requests) as pool:
            answers = pool.imap(self._ask_unless_stopped, [text for _, _, text in jobs])
            for (number, start, text), answer in zip(jobs, answers, strict=True):
                self._bar.update()
                if isinstance(answer, BadAnswerError):
                    errors[number] = answer
                elif answer:
                    placed = self._spans(start, text, answer)
                    spans[number] += placed
                    quoted.add(number)
                    self.quotes += len(answer)
                    self.lost += len(answer) - len(placed)
        labelled: list[Union[Document, BadAnswerError]] = []
        for number, document in enumerate(documents):
            if number in quoted and not spans[number]:
                errors.setdefault(number, BadAnswerError(_ALL_LOST))
            found = Document(document.text)
            found.add_entities(spans[number])
            # A model often lists a name once, and its bare repeats would teach that it is none.
            labelled.append(errors.get(number) or spread(found))
        return labelled

    def _ask_unless_stopped(self, text: str) -> Union[list[Quote], BadAnswerError]:
        """Sends no more text once any thread has met an error that would meet every request."""
        if self._fatal:
            raise self._fatal
        try:
            return self._ask(text)
        except DataError as error:
            self._fatal = error
            raise

    def _ask(self, text: str) -> Union[list[Quote], BadAnswerError]:
        request = self.prompt.request(text)
        asked = json.dumps([self.client.url, self.client.model, request])
        key = hashlib.sha256(asked.encode()).hexdigest()[:32]
        if key in self.answers.known:
            return self.prompt.quotes(self.answers.known[key])
        outcome: Union[list[Quote], BadAnswerError]
        for temperature in _TEMPERATURES:
            try:
                answer = self.client.complete({**request, "temperature": temperature})
                outcome = self.prompt.quotes(answer)
            except RefusedError as error:
                self._probe()
                return error
            except BadAnswerError as error:
                outcome = error
                continue
            if not outcome or self._spans(0, text, outcome):
                self.answers.add(key, answer)
                break
        return outcome

    def _probe(self) -> None:
        """Stops the run if a refusal has nothing to do with the passage.

        Gemini answers a wrong key with 400, and LiteLLM a wrong model, as others do a long text.
        """
        try:
            self.client.complete(self.prompt.request(_PROBE))
        except RefusedError as error:
            raise DataError(
                f"{error}. It refuses any text, so check --llm-model, and the key in {KEY_VARIABLE}"
            ) from None
        except BadAnswerError:
            pass

    def _spans(self, offset: int, text: str, quotes: Sequence[Quote]) -> list[Span]:
        known = [quote for quote in quotes if quote.label in self.prompt.labels]
        places = place_quotes(text, [quote.text for quote in known])
        return [
            Span(offset + offsets[0], offset + offsets[1], quote.label)
            for quote, offsets in zip(known, places, strict=True)
            if offsets
        ]
