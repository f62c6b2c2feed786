"""A real server on loopback."""

import base64
import http.client
import json
import os
import resource
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from ner_reasoning import Document, load
from ner_reasoning.redaction.key import restore
from tests.helpers import EXPORT, assert_same_rows, cli, command, demo_texts

TEXTS = demo_texts("chinese")
CONFIG = """<View><Labels name="ner" toName="body">
  <Label value="Person" predicted_values="PER"/><Label value="LOC"/>
</Labels><Text name="body" value="$content"/></View>"""


class Server(NamedTuple):
    process: subprocess.Popen
    port: int

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def __call__(self, path, body=None, **headers):
        content = json.dumps(body) if isinstance(body, (dict, list)) else body
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, content, headers)
            response = connection.getresponse()
            return response.status, json.load(response)


@contextmanager
def serving(model, *flags, port=0, **options):
    arguments = command("serve", model, "--port", port, *flags)
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    ) as own:
        try:
            address = own.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            yield Server(own, int(address.rpartition(":")[2]))
        finally:
            own.kill()


@pytest.fixture(scope="module")
def server():
    limit = json.dumps({"max_characters": 5000})
    with serving(
        EXPORT,
        "--workers",
        2,
        "--max-body",
        50_000,
        "--allow-origin",
        "https://App.test/",
        "--predictor-args",
        limit,
    ) as own:
        yield own


def test_each_of_many_clients_gets_its_own_row(server):
    records = [{"id": n, "text": text} for n, text in enumerate(TEXTS * 4)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda r: server(f"/tag?explain={r['id'] % 2}", r), records))
    taggers = load(EXPORT), load(EXPORT, explain=True)
    expected = [taggers[r["id"] % 2](Document(r["text"], id=r["id"])).to_json() for r in records]
    assert_same_rows([row for _, row in answers], json.loads(json.dumps(expected)))


def test_a_list_has_an_error_in_a_bad_rows_place(server):
    status, rows = server("/tag", [{"text": TEXTS[0]}, {"id": 7}, 5, {"tokens": ["北", "京"]}])
    assert status == 200 and [row.get("text") for row in rows] == [TEXTS[0], None, None, "北京"]
    assert rows[1]["id"] == 7 and "expected a JSON object" in rows[2]["error"]
    assert server("/tag", []) == (200, [])


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/tag", b"{", 400, "not valid JSON"),
        ("/tag", b"[" * 9000, 400, "not valid JSON"),
        ("/tag", b'{"text": "\xff"}', 400, "not UTF-8"),
        ("/tag", b'{"text": "a", "id": %s}' % (b"[" * 800 + b"]" * 800), 422, "nested too deeply"),
        ("/tag", {"text": 5}, 422, "must be a string"),
        ("/tag", {"text": "a" * 5001}, 422, "over 5,000 characters"),
        ("/tag?threshold=low", {"text": "a"}, 422, "must be a number"),
        ("/tag?threshold=nan", {"text": "a"}, 422, "`threshold`"),
        ("/tag?explain=maybe", {"text": "a"}, 422, "true or false"),
        ("/tag", b" " * 50_001, 413, "over 50,000 bytes"),
        ("/tag", iter([b" " * 30_000] * 2), 413, "over 50,000 bytes"),
        ("/tag", [0] * 10_001, 413, "over 10,000 rows"),
        ("/tag", None, 405, "Method Not Allowed"),
        ("/predict", {"tasks": [], "label_config": "<View/>"}, 422, "needs a Labels tag"),
        ("/setup", {"schema": CONFIG.replace("PER", "A").replace("LOC", "B")}, 422, "a Labels tag"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, (str, int)) else "",
)
def test_bad_input_gets_its_cause(server, path, body, status, cause):
    answer = server(path, body)
    assert answer[0] == status and cause in answer[1]["error"]


def test_redact_gives_the_commands_rows_and_nothing_of_the_request(server, tmp_path):
    records = [{"id": "Voskell", "text": f"{text}13800138000"} for text in TEXTS[:2]]
    records.insert(1, {"id": "Voskell", "Voskell": 1})
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    printed = cli("redact", EXPORT, tmp_path / "in.jsonl", "-o", "-").out.splitlines()
    status, rows = server("/redact", records)
    assert (status, rows[::2]) == (200, list(map(json.loads, printed[::2])))
    assert "[PER 1]" in rows[0]["text"] and "error" in rows[1] and "Voskell" not in str(rows)
    masked = server("/redact?style=mask&labels=PHONE&threshold=0.9", records[0])
    assert masked == (200, {"id": 1, "text": f"{TEXTS[0]}█████"})
    both = server("/redact?labels=PER&labels=ORG", records[0])
    assert both == server("/redact?labels=PER,ORG", records[0])
    assert both != server("/redact?labels=ORG", records[0])
    assert server("/redact?labels=PERSON", records[0])[0] == 422
    keyed = server("/redact?key=true", records)[1]
    assert restore(rows[2]["text"], keyed[2]) == records[2]["text"]
    assert server("/redact?key=false", records)[1] == rows


def test_health_labels_and_every_route_in_the_openapi(server):
    assert server("/health") == (200, {"status": "UP"})
    assert server("/labels")[1]["labels"] == ["LOC", "ORG", "PER", "YEAR"]
    for path, methods in server("/openapi.json")[1]["paths"].items():
        ((method, described),) = methods.items()
        assert str(server(path, {} if method == "post" else None)[0]) in described["responses"]


def test_label_studio_gets_predictions_under_its_own_names(server):
    version = server("/setup", {"project": "1.2", "schema": CONFIG})[1]["model_version"]
    texts = [f"😀{text}" for text in TEXTS[:3]]
    tasks = [{"id": n, "data": {"content": text}} for n, text in enumerate(texts)]
    results = server("/predict", {"tasks": tasks, "label_config": CONFIG})[1]["results"]
    names = {"PER": "Person", "LOC": "LOC"}
    assert any(own["result"] for own in results)
    for own, document in zip(results, load(EXPORT).pipe(texts), strict=True):
        assert own["model_version"] == version
        assert [(r["from_name"], r["to_name"], r["type"], r["value"]) for r in own["result"]] == [
            (
                "ner",
                "body",
                "labels",
                {"start": e.start, "end": e.end, "text": e.text, "labels": [names[e.label]]},
            )
            for e in document.entities
            if e.label in names
        ]


def test_a_token_guards_the_model():
    with serving(EXPORT, "--token", "sesame", "--workers", 1) as server:
        basic = "Basic " + base64.b64encode(b"anyone:sesame").decode()
        offered = ["", "sesame", "Bearer sesam", "Bearer é", "Basic !", "Bearer sesame", basic]
        statuses = [server("/tag", {"text": "a"}, Authorization=own)[0] for own in offered]
        assert statuses == [401] * 5 + [200] * 2
        assert [server(path, {})[0] for path in ("/setup", "/predict")] == [401, 401]
        assert [server(path)[0] for path in ("/labels", "/health")] == [401, 200]


def test_sigterm_finishes_what_was_accepted():
    with serving(EXPORT, "--workers", 1) as server, closing(server.connect()) as connection:
        connection.request("POST", "/tag", json.dumps({"text": "".join(TEXTS) * 50}))
        assert server("/tag", {"text": "a"})[0] == 200  # so the long one has been accepted
        os.killpg(server.process.pid, signal.SIGTERM)
        assert json.load(connection.getresponse())["entities"]
        assert server.process.wait(60) == 0


def test_a_dead_worker_is_named_and_stops_the_server():
    with serving(EXPORT, "--workers", 1) as server:
        pid = server.process.pid
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            os.kill(int(child), signal.SIGKILL)
        status, row = server("/tag", {"text": "a"})
        assert status == 500 and "a worker process was killed" in row["error"]
        assert server.process.wait(60) == 1


def test_an_empty_token_is_refused():
    assert "the token is empty" in cli("serve", EXPORT, "--token", "").err


def test_a_page_of_another_site_is_refused_unless_it_is_allowed(server):
    here = f"localhost:{server.port}"
    for headers, status in [
        ({"Host": here, "Origin": f"http://{here}"}, 200),
        ({"Host": f"[::1]:{server.port}"}, 200),
        ({"Origin": "https://app.test"}, 200),
        ({"Host": "app.test"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "other.test", "Origin": "http://other.test"}, 403),
        ({"Host": "127.0.0.1.other.test"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        assert server("/tag", {"text": "a"}, **headers)[0] == status, headers
    with closing(server.connect()) as connection:
        asked = {"Access-Control-Request-Method": "POST", "Origin": "https://app.test"}
        connection.request("OPTIONS", "/tag", headers=asked)
        assert connection.getresponse().headers["Access-Control-Allow-Origin"] == "https://app.test"


def test_off_loopback_it_does_not_start_without_a_token(monkeypatch):
    monkeypatch.delenv("NER_REASONING_TOKEN", raising=False)
    monkeypatch.setattr("socket.create_server", None)  # No port may open, whatever happens.
    outcome = cli("serve", EXPORT, "--host", "0.0.0.0", "--workers", 1)
    assert outcome.status == 1 and "--no-token" in outcome.err


def test_idle_connections_make_room_and_a_client_that_stops_reading_cannot_block_the_end():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    flags = ("--workers", 1, "--max-shutdown", 1)
    with serving(EXPORT, *flags, preexec_fn=few_files) as server, ExitStack() as clients:
        for _ in range(300):
            clients.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
        assert server("/health")[0] == 200

        stalled = clients.enter_context(closing(server.connect()))
        stalled.request("POST", "/tag", json.dumps({"text": "a", "id": "x" * 9_000_000}))
        assert stalled.getresponse().status == 200  # and the body is never read
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert len(server.process.stderr.read()) < 1000
