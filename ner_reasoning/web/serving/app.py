"""Answers each route. docs/serving.md describes them, and openapi.json does so for programs."""

import json
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from importlib import resources
from typing import Any, Optional, Union

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ner_reasoning.corpus.formats.records import require_record
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.inference.tagging.rows import Row, document_of, read_nameless, read_record
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.workers import DEAD_WORKER
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.web.building import review_page
from ner_reasoning.web.serving.guards import kept_alive, read_json, require_token, while_connected
from ner_reasoning.web.serving.label_studio import Project, check_config, logged
from ner_reasoning.web.serving.label_studio import Task as ProjectTask
from ner_reasoning.web.serving.scheduler import QueueFull, Scheduler
from ner_reasoning.web.serving.tasks import (
    Planning,
    Redacting,
    Reviewing,
    Tagging,
    Task,
    settings_in,
)

MAX_ROWS = 10_000

_Read = Union[Document, Row, list[Union[Document, Row]]]


@dataclass
class Service:
    tagger: Tagger
    scheduler: Scheduler
    version: str  # This is the model's name, and a fingerprint.
    token: Optional[str]
    max_bytes: int

    def app(self) -> Starlette:
        routes = [
            Route("/", self.page),
            Route("/health", self.health),
            Route("/labels", self.labels),
            Route("/openapi.json", self.openapi),
            Route("/tag", self.tag, methods=["POST"]),
            Route("/redact", self.redact, methods=["POST"]),
            Route("/plan", self.plan, methods=["POST"]),
            Route("/view", self.view, methods=["POST"]),
            Route("/setup", self.setup, methods=["POST"]),
            Route("/predict", self.predict, methods=["POST"]),
            Route("/webhook", self.health, methods=["POST"]),  # The model does not learn here.
        ]
        return Starlette(routes=routes, exception_handlers=ERROR_HANDLERS)

    async def page(self, request: Request) -> Response:
        return HTMLResponse(review_page("pasted", {"needs_token": self.token is not None}))

    async def health(self, request: Request) -> Response:
        return json_response({"status": "UP"})

    async def labels(self, request: Request) -> Response:
        require_token(request, self.token)
        return json_response({"model": self.version, "labels": self.tagger.labels})

    async def openapi(self, request: Request) -> Response:
        return _raw(resources.files(__package__).joinpath("openapi.json").read_text("utf-8"))

    async def tag(self, request: Request) -> Response:
        require_token(request, self.token)
        task = Tagging(settings_in(request.query_params))
        self.tagger.using(**task.settings)  # A bad setting is refused before it waits its turn.
        return await self._rows(request, self._read_rows, task)

    async def redact(self, request: Request) -> Response:
        require_token(request, self.token)
        task = Redacting.from_query(request.query_params)
        task.prepare(self.tagger)
        return await self._rows(request, self._read_nameless_rows, task)

    async def plan(self, request: Request) -> Response:
        require_token(request, self.token)
        task = Planning.from_query(request.query_params)
        task.prepare(self.tagger)
        return await self._rows(request, self._read_nameless_rows, task)

    async def view(self, request: Request) -> Response:
        require_token(request, self.token)
        body = await read_json(request, self.max_bytes, require_record)
        document = document_of({"text": body.get("text")}, self.tagger.settings.max_characters)
        task = Reviewing(body.get("plan"), body.get("actions"))
        return _raw(*await self._answer(request, [document], task))

    async def _rows(self, request: Request, reader: Callable[[Any], _Read], task: Task) -> Response:
        read = await read_json(request, self.max_bytes, reader)
        if isinstance(read, Document):
            return _raw(*await self._answer(request, [read], task))
        if isinstance(read, dict):
            return json_response(read, 422)
        documents = [item for item in read if isinstance(item, Document)]
        rows = iter(await self._answer(request, documents, task))
        lines = (next(rows) if isinstance(item, Document) else json_line(item) for item in read)
        return _raw(f"[{','.join(lines)}]\n")

    async def setup(self, request: Request) -> Response:
        require_token(request, self.token)
        body = await read_json(request, self.max_bytes, require_record)
        with logged():
            check_config(body.get("schema"), self.tagger.labels)
        return json_response({"model_version": self.version})

    async def predict(self, request: Request) -> Response:
        require_token(request, self.token)
        with logged():
            project, tasks = await read_json(request, self.max_bytes, self._read_tasks)
        documents = [document for task in tasks if isinstance(task, list) for document in task]

        async def predictions() -> str:
            rows = map(json.loads, await self.scheduler.answer(documents, Tagging()))
            results = [project.prediction(task, rows, self.version) for task in tasks]
            return json_line({"results": results, "model_version": self.version})

        return await kept_alive(request, predictions())

    async def _answer(self, request: Request, documents: list[Document], task: Task) -> list[str]:
        return await while_connected(request, self.scheduler.answer(documents, task))

    def _read_rows(self, body: Any) -> _Read:
        if not isinstance(body, list):
            return read_record(body, self.tagger.settings)
        return [read_record(record, self.tagger.settings) for record in _bounded(body)]

    def _read_nameless_rows(self, body: Any) -> _Read:
        if not isinstance(body, list):
            return read_nameless(body, 1, self.tagger.settings)
        records = enumerate(_bounded(body), start=1)
        return [read_nameless(record, number, self.tagger.settings) for number, record in records]

    def _read_tasks(self, body: Any) -> tuple[Project, list[ProjectTask]]:
        project = Project(require_record(body).get("label_config"), self.tagger.labels)
        if not isinstance(body.get("tasks"), list):
            raise DataError("`tasks` must be a list")
        return project, [
            project.read(task, self.tagger.settings) for task in _bounded(body["tasks"])
        ]


def _bounded(rows: list[Any]) -> list[Any]:
    if len(rows) > MAX_ROWS:
        raise HTTPException(413, f"the list has over {MAX_ROWS:,} rows; send fewer at a time")
    return rows


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, DataError):
        return json_response({"error": str(error)}, 422)
    if isinstance(error, RecursionError):  # An id could be parsed, but not passed on.
        return json_response({"error": "the JSON is nested too deeply"}, 422)
    if isinstance(error, QueueFull):
        return json_response(
            {"error": "the queue is full; try again shortly"}, 503, {"Retry-After": "1"}
        )
    cause = DEAD_WORKER if isinstance(error, BrokenExecutor) else "a fault; see the server's log"
    return json_response({"error": cause}, 500)


ERROR_HANDLERS: dict[Any, Any] = dict.fromkeys(
    (HTTPException, DataError, QueueFull, BrokenExecutor, RecursionError, Exception), _refuse
)


def json_response(value: Row, status: int = 200, headers: Any = None) -> Response:
    return Response(json_line(value), status, headers, "application/json")


def _raw(text: str) -> Response:
    return Response(text, media_type="application/json")
