"""Serves `review`: it holds one run's files, and writes their copies."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ner_reasoning.corpus.formats.records import Record, require_record
from ner_reasoning.files.sandbox import isolated
from ner_reasoning.files.saving import check_output
from ner_reasoning.redaction.job import Job
from ner_reasoning.redaction.key import index_of
from ner_reasoning.redaction.plan_file import NOT_PLANNED, PlanFile
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.wording import counted
from ner_reasoning.web.building import review_page
from ner_reasoning.web.review.actions import act
from ner_reasoning.web.review.lessons import save_lessons
from ner_reasoning.web.review.reviewing import Review
from ner_reasoning.web.review.views import layout, picture, view
from ner_reasoning.web.serving.app import ERROR_HANDLERS, json_response
from ner_reasoning.web.serving.guards import read_json, require_token

_MAX_BYTES = 10_000_000
_CATCH_UP_SECONDS = 0.025  # The next action waits for this long at worst.


def beside(output: Path, ending: str) -> Path:
    """Names a private file that goes with OUT, and is not in it."""
    return output.with_name(f"{output.name}.{ending}")


class FolderReview:
    """Reads the job's files when it is made. The page is empty until it shows the token."""

    def __init__(self, job: Job, plan_file: PlanFile, token: str, force: bool) -> None:
        self._job, self._token, self._force = job, token, force
        self.notices: list[str] = []
        with job.opened():
            proposals = list(job.propose())
            new = [index for index, each in enumerate(proposals) if each.plan is NOT_PLANNED]
            sources = iter([proposals[index].source for index in new])
            for index, proposal in zip(new, job.propose_anew(sources), strict=True):
                proposals[index] = proposal
            if not proposals:
                raise DataError("the inputs hold no document")
            plan_file.forget(source for source, _ in proposals)
            plan_file.save(job.decisions, proposals)
        self.review = Review(proposals, job.decisions, plan_file.save)
        if count := sum(not isinstance(proposals[index].plan, DataError) for index in new):
            changed = counted(count, "document is new or has", "documents are new or have")
            self.notices.append(f"{changed} changed since the plan was made, and must be checked.")

    def app(self) -> Starlette:
        data = {"labels": self._job.proposer.labels, "notices": self.notices}
        page = review_page("folder", data | {"shows_pages": not self._job.output.is_text})
        routes = [Route("/", HTMLResponse(page))]
        for answer in (self.view, self.layout, self.picture, self.write, self.teach):
            routes.append(Route(f"/{answer.__name__}", self._guarded(answer), methods=["POST"]))
        return Starlette(routes=routes, exception_handlers=ERROR_HANDLERS)

    def view(self, body: Record) -> Record:
        index, since = self._index(body), _number(body, "since")
        if "action" in body:
            act(self.review, body["action"])
        elif body.get("catch_up"):
            self.review.catch_up(_CATCH_UP_SECONDS)
        return view(self.review, index, since, self._job.style, self._job.numbering)

    def layout(self, body: Record) -> Record:
        spans = [mark[:2] for mark, _ in self.review.mentions[self._index(body)]]
        return {"spans": spans, **self._in_sandbox(layout, body, spans)}

    def picture(self, body: Record) -> Record:
        return self._in_sandbox(picture, body, _number(body, "page"))

    def write(self, body: Record) -> Record:
        job, key = self._job, Path(str(self._job.key))
        if question := self._question(body, job.output.path, key, index_of(key)):
            return question
        with job.opened():
            summary = job.write(self.review.proposals, self.review.decisions)
        where = [
            f"The copies are in {job.output.path}.",
            f"{key} and {index_of(key)} hold the names: keep them private.",
        ]
        return {"lines": [*summary.lines(), *(where if summary.documents else [])]}

    def teach(self, body: Record) -> Record:
        paths = [beside(self._job.output.path, end) for end in ("gold.jsonl", "corrections.tsv")]
        return self._question(body, *paths) or {"lines": save_lessons(self.review, *paths)}

    def _question(self, body: Record, *outputs: Path) -> Record:
        """Asks before anything is replaced, as a command asks for --force."""
        for output in outputs:
            try:
                check_output(output, force=self._force or bool(body.get("force")))
            except DataError:
                return {"question": f"{output} is there already. Replace it?"}
        return {}

    def _in_sandbox(self, job: Callable[..., Any], body: Record, argument: Any) -> Record:
        file = self.review.proposals[self._index(body)].source.file
        (answer,) = isolated(job, file, self._job.texts.options, argument)
        return answer

    def _index(self, body: Record) -> int:
        return min(_number(body, "document"), len(self.review.proposals) - 1)

    def _guarded(self, answer: Callable[[Record], Record]) -> Callable[[Request], Any]:
        async def respond(request: Request) -> Response:
            require_token(request, self._token)
            body = await read_json(request, _MAX_BYTES, require_record)
            # Pages are slow and change nothing. All else takes its turn, and so needs no lock.
            if answer in (self.layout, self.picture):
                return json_response(await run_in_threadpool(answer, body))
            return json_response(answer(body))

        return respond


def _number(body: Record, name: str) -> int:
    value = body.get(name, 0)
    if type(value) is not int or value < 0:
        raise DataError(f"`{name}` must be a whole number")
    return value
