"""Gets chat completions from a server that speaks OpenAI's protocol, more or less."""

import os
import re
import sys
from typing import Any, Optional
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from ner_reasoning.text.errors import DataError
from ner_reasoning.text.wording import counted

KEY_VARIABLE = "NER_REASONING_LLM_KEY"
# The wait before the second retry is twice this, and doubles with each further one.
BACKOFF_SECONDS = 1.0
_RETRIES, _CONNECTION_RETRIES = 6, 2
# To connect, and then to answer, which a laptop's CPU may be slow to do.
_TIMEOUTS = (10, 600)
_MAX_WAIT_SECONDS = 120
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504, 529)
# These may concern one passage: it is too long for the model, is filtered, or breaks the server.
_REFUSAL_STATUSES = (400, 413, 422, 500)
# A request can do without these keys, if the server's complaint names them.
_OPTIONAL = ("temperature", "response_format")
# Models that want this key in place of `max_tokens` count their reasoning against it.
_REASONING_LIMIT = {"max_completion_tokens": 8000}


class BadAnswerError(DataError):
    """One passage got no usable answer."""


class RefusedError(BadAnswerError):
    """The server refused a request, and would refuse it again."""


class _Retry(Retry):
    """Says how long the server asks us to wait, and stops the run if that is too long."""

    def get_retry_after(self, response: Any) -> Optional[float]:
        try:
            seconds = super().get_retry_after(response)
        except InvalidHeader:
            return None
        if not seconds:
            return None
        if seconds > _MAX_WAIT_SECONDS:
            raise DataError(
                f"the server answered {response.status}, and asks for a wait of"
                f" {round(seconds / 60):,} minutes. The same command will then go on from here"
            )
        wait = counted(round(seconds), "second")
        tqdm.write(f"The server is busy, and asks for a wait of {wait}.", sys.stderr)
        return seconds


class Client:
    """Threads can share one. Text goes to the host of `url` alone: redirects are not followed."""

    def __init__(self, url: str, model: str, connections: int) -> None:
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or parts.username:
            raise DataError(
                "--llm takes an address such as http://127.0.0.1:8080/v1. A key does not go in it,"
                f" but in the environment variable {KEY_VARIABLE}"
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.url = parts._replace(path=f"{path}/chat/completions").geturl()
        self.host, self.model = parts.netloc, model
        is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
        self.is_exposed = parts.scheme == "http" and not is_local
        self._key = _key_for(str(parts.hostname))
        self._refused: set[str] = set()
        self._session = requests.Session()
        self._session.trust_env = not is_local  # A proxy must not see what was to stay here.
        self._session.auth = self._authorise
        retry = _Retry(
            _RETRIES,
            connect=_CONNECTION_RETRIES,
            read=_CONNECTION_RETRIES,
            allowed_methods=["POST"],
            status_forcelist=_TRANSIENT_STATUSES,
            backoff_factor=BACKOFF_SECONDS,
            raise_on_status=False,
        )
        self._session.mount(f"{parts.scheme}://", HTTPAdapter(1, connections, retry))

    def complete(self, request: dict[str, Any]) -> str:
        """Gives the answer's text. An error that is no BadAnswerError would meet every request."""
        sent = {key: value for key, value in request.items() if key not in self._refused}
        if "max_tokens" in request and "max_tokens" not in sent:
            sent.update(_REASONING_LIMIT)
        response = self._post({"model": self.model, **sent})
        if response.status_code == 200:
            return self._content(response)
        if response.status_code in (400, 422):
            complaint = response.text.replace("json_schema", "response_format")
            if "max_tokens" in request and re.search(r"max_\w*tokens\W+is too large", complaint):
                # The model's own limit is lower than ours.
                return self.complete({k: v for k, v in request.items() if k != "max_tokens"})
            for key in ("max_tokens", *_OPTIONAL):
                if key in sent and key in complaint:
                    self._refused.add(key)
                    return self.complete(request)
        problem = f"{self.host} answered {response.status_code}: {self._message(response)}"
        if response.status_code in _REFUSAL_STATUSES:
            raise RefusedError(problem)
        if response.status_code in (401, 403):
            raise DataError(f"{problem}. The key is read from the variable {KEY_VARIABLE}")
        if response.status_code in _TRANSIENT_STATUSES:
            raise DataError(f"{problem}. The same command will go on from here")
        raise DataError(f"{problem}. Check --llm, which often ends in /v1, and --llm-model")

    def _post(self, body: dict[str, Any]) -> requests.Response:
        try:
            return self._session.post(self.url, json=body, timeout=_TIMEOUTS, allow_redirects=False)
        except requests.RequestException as error:
            raise DataError(
                f"{self.host} gave no answer ({type(error).__name__}). Check --llm and that the"
                " server runs; the same command will go on from here"
            ) from None

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _content(self, response: requests.Response) -> str:
        try:
            choice = response.json()["choices"][0]
            content, reason = choice["message"].get("content"), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise DataError(
                f"{self.host} did not answer as a chat server does: {self._message(response)}"
            ) from None
        if reason == "length":
            raise BadAnswerError("the answer was cut off at the limit of tokens")
        return content if isinstance(content, str) else ""

    def _message(self, response: requests.Response) -> str:
        """Gives the server's own words, which may quote the key."""
        try:
            body = response.json()
            body = body[0] if isinstance(body, list) else body  # Gemini sends a list of one.
            error = body.get("error", body)
            message = str(error.get("message", error) if isinstance(error, dict) else error)
        except (ValueError, LookupError, AttributeError):
            message = response.text
        message = message.replace(self._key, "***") if self._key else message
        return " ".join(message.split())[:300].rstrip(".")


def _key_for(host: str) -> Optional[str]:
    """OpenAI's own variable is often set, and must not reach another host."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key and host == "api.openai.com":
        key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise DataError(f"the key in {KEY_VARIABLE} has characters that no key has")
    return key or None
