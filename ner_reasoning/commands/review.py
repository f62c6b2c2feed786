"""`review` opens a page on which a person checks what `redact` will hide."""

import argparse
import secrets
import sys
import threading
import webbrowser
from contextlib import closing
from pathlib import Path

from ner_reasoning.commands import redact
from ner_reasoning.commands.options import keywords
from ner_reasoning.inference.tagging.resumable import locked
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.redaction.job import Job
from ner_reasoning.text.errors import DataError
from ner_reasoning.web.review.folder_app import FolderReview, beside
from ner_reasoning.web.serving.server import serve_on_loopback


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        f"{parser.description} The key and the plan are saved beside OUT unless they are named."
    )
    redact.add_arguments(parser)
    parser.add_argument("--port", type=int, default=0, help="by default any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> None:
    tune_process()
    output = Path(args.output).resolve()
    if args.output == "-" or any(output.is_relative_to(Path(x).resolve()) for x in args.inputs):
        raise DataError("OUT must be a folder or a file that is outside the inputs")
    args.plan = args.plan or beside(output, "plan.jsonl")
    args.key = args.key or beside(output, "key.jsonl")
    # The page asks before it replaces anything, so a review can go on after its copies are written.
    options = keywords(args, "predictor_args", "port", "no_browser", "force")
    token = secrets.token_urlsafe()
    with (
        locked(args.plan, Path(f"{args.plan}.lock")),
        closing(Job(**options, force=True, **args.predictor_args)) as job,
    ):
        assert job.plan_file and job.texts.options.cache
        folder = FolderReview(job, job.plan_file, token, args.force)
        opener = job.texts.options.cache / "review.html"

        def announce(address: str) -> None:
            lines = [f"Review at {address}/#{token}", *folder.notices]
            lines.append(f"Each decision is saved in {args.plan}. Press Ctrl-C to stop.")
            print(*lines, sep="\n", file=sys.stderr, flush=True)
            if not args.no_browser:
                # Other users can read a browser's arguments, so the token goes in a private file.
                opener.write_text(f'<meta http-equiv="refresh" content="0;url={address}/#{token}">')
                threading.Thread(
                    target=webbrowser.open, args=[opener.as_uri()], daemon=True
                ).start()

        serve_on_loopback(folder.app(), args.port, announce)
