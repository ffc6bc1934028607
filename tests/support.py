"""What many tests share."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from knowledge_work import Refused
from knowledge_work.hosts.cli.main import command_line

ROOT = Path(__file__).parent.parent
KW = str(Path(sys.executable).parent / "kw")


def shared(name):
    """A file of the outside test data. Without that data a test is skipped, except under `.ci/run`."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        (pytest.fail if os.environ.get("KW_REQUIRE_SHARED") else pytest.skip)(f"needs ../shared/data/{name}")
    return path


def legacy_copy(destination):
    shutil.copyfile(shared("legacy-work.sqlite"), destination)
    return json.loads(shared("legacy-work.json").read_text())


class Agent:
    """Uses a session as a model would: `agent.claim(...)` calls knowledge_claim."""

    def __init__(self, session):
        self.session, self._numbers = session, itertools.count(1)

    def __getattr__(self, tool):
        return lambda **arguments: self.session.call(f"knowledge_{tool}", arguments)

    def start(self, **more):
        return self.task(action="start", **{"title": "T", "objective": "O", "requirements": ["R"]} | more)[
            "task"
        ]["id"]

    def saw(self, text, tool="read", arguments=None, is_error=False):
        call_id = f"call{next(self._numbers)}"
        self.session.record_tool_result(
            call_id, tool, {"file_path": f"{call_id}.txt"} if arguments is None else arguments, text, is_error
        )
        return call_id

    def source(self, text, tool="read", arguments=None, is_error=False, **labels):
        self.saw(text, tool, arguments, is_error)
        return self.capture(**{"origin": "tool", "title": "A source"} | labels)["source"]["id"]

    def replace(self, source_id, text):
        self.saw(text)
        return self.capture(origin="tool", title="A new version", replacesSourceId=source_id)

    def fact(self, claim_id, source_id, quote, statement="So it says.", **more):
        evidence = [{"sourceId": source_id, "quote": quote}]
        return self.claim(
            **{"id": claim_id, "statement": statement, "requirementIds": ["r1"], "evidence": evidence} | more
        )

    def infer(self, claim_id, *premises, **more):
        fields = {"id": claim_id, "kind": "inference", "statement": "It follows.", "reasoning": "Plainly."}
        return self.claim(**fields | {"premiseIds": list(premises)} | more)

    def finish_plan(self):
        if not self.case["steps"]:
            self.plan(steps=[{"title": "Think", "kind": "analysis"}])
            self.step(stepId="s1", status="done", note="Thought.")

    def findings(self):
        """The review's (code, subject) pairs: errors, then warnings."""
        self.finish_plan()
        review = self.review(note="Checked.")["review"]
        return tuple(
            {(item["code"], item["subject"]) for item in review[kind]} for kind in ("errors", "warnings")
        )

    def report(self, **delivery):
        self.findings()
        self.deliver(**delivery)
        return self.read(kind="report", length=10**8)["text"]

    def partial_report(self):
        return self.report(partial=True, limitations=["Unfinished."])

    @property
    def case(self):
        return self.read(kind="task", length=10**8)["task"]

    @property
    def revision(self):
        return self.task(action="get")["task"]["revision"]


def refusal(code, call, *positional, **arguments):
    with pytest.raises(Refused) as caught:
        call(*positional, **arguments)
    assert caught.value.code == code, caught.value
    return caught.value


class Terminal:
    """Runs the real `kw` in a folder of its own."""

    def __init__(self, folder):
        self.folder, self.db = folder, folder / "store" / "work.sqlite"
        self.env = {key: value for key, value in os.environ.items() if not key.startswith("KW_")} | {
            "KW_DB": str(self.db)
        }

    def __call__(self, *arguments, status=0, **options):
        command = [KW, *map(str, arguments)]
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert "Traceback" not in done.stderr and done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, status=0):
        return json.loads(self("--json", *arguments, status=status).stdout)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


def in_process(kw, *arguments):
    """The same command without a new process, for tests that run it many times or steady its clock."""
    options = ["--db", kw.db, "--workspace", kw.folder]
    return CliRunner().invoke(command_line(), [str(word) for word in (*options, *arguments)])


# Put before a command to run it with little memory.
MEMORY_CAP = ["sh", "-c", 'ulimit -d 700000 && exec "$@"', "sh"]


@contextmanager
def web_server(pages, host="127.0.0.1"):
    """Serves `{path: (status, headers, body)}` on loopback. A body may be a function that writes it."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def do_GET(self):
            status, headers, body = pages[self.path]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                body(self.wfile) if callable(body) else self.wfile.write(body)

    with ThreadingHTTPServer((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def serving(kw, *options, **variables):
    """The real `kw serve`, with little memory. Gives its address and the file that holds all it printed."""
    log = kw.folder / "serve.log"
    with log.open("w") as output:
        command = [*MEMORY_CAP, KW, "serve", "--port", "0", *map(str, options)]
        process = subprocess.Popen(
            command, cwd=kw.folder, env=kw.env | variables, stdout=output, stderr=output
        )
    try:
        yield wait_for(lambda: re.search(r"http://\S+", log.read_text()))[0], log
    finally:
        process.terminate()
        process.wait(30)


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value
