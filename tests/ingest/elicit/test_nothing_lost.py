"""Real processes, killed, interrupted, locked out and run twice at once."""

import errno
import signal
import subprocess
import threading

import pytest

from ingest.storage import spool
from tests.provider import Act
from tests.support import BIN, cli, open_shell, query, value, write_lines
from tests.windows import posix_only


@pytest.fixture
def start(study, register):
    processes = []

    def start(*arguments):
        command = [BIN / "beliefs", "elicit", "--yes", *arguments]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        processes.append(subprocess.Popen(command, cwd=study, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def gate():
    yield (event := threading.Event())
    event.set()


@pytest.mark.slow
def test_after_kill_9_only_the_request_in_flight_is_repeated(study, provider, start, elicit, gate):
    provider.script = [*[Act()] * 7, Act(hold=gate)]
    process = start("--concurrency", "1")
    provider.wait_for(8)
    process.kill()
    process.wait()
    [spooled] = (study / "spool").glob("*.spool")
    with spooled.open("ab") as file:
        file.write(b'{"arm": "main", "reco')
    elicit(runs=15)
    assert len(provider.requests) == 8 + 8
    assert query(study, "select count(*), count(distinct run_index) from raw.responses") == [
        (15, 15)
    ]
    assert value(study, "select count(*) from raw.rejected_lines") == 1
    assert list((study / "spool").glob("*.spool")) == []


@pytest.mark.slow
def test_after_kill_9_a_conversation_goes_on_from_its_stored_turn(
    study, provider, start, elicit, gate
):
    write_lines(study / "prompt.txt", "$name?", "--- turn ---", "Why?", "--- turn ---", "So?")
    provider.script = [Act("Low."), Act("Because."), Act(hold=gate)]
    process = start("--runs", "1")
    provider.wait_for(3)
    process.kill()
    process.wait()
    elicit()
    *_, in_flight, repeated = provider.requests
    assert (len(provider.requests), repeated.body) == (4, in_flight.body)


@posix_only
@pytest.mark.slow
def test_ctrl_c_keeps_a_reply_that_is_on_its_way(study, provider, start, stored, gate):
    provider.script = [Act(hold=gate), Act(hold=threading.Event())]
    process = start("--concurrency", "2")
    provider.wait_for(2)
    process.send_signal(signal.SIGINT)
    threading.Timer(1, gate.set).start()
    output = process.communicate()[0]
    assert (process.returncode, "Interrupted." in output, "Traceback" in output) == (1, True, False)
    assert (len(provider.requests), len(stored("responses"))) == (2, 1)
    assert stored("failed_attempts")[0]["failure_class"] == "interrupted"


def test_a_full_disk_stops_the_buying_with_one_line(study, provider, elicit, monkeypatch, caplog):
    write = spool.Writer.write

    def until_full(self, *arguments):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(self, *arguments)

    room = iter(range(3))
    with monkeypatch.context() as patch:
        patch.setattr(spool.Writer, "write", until_full)
        output = elicit("--concurrency", 4, runs=30, status=1)
    assert "No space left on device" in output.splitlines()[-1]
    assert "replies that were saved are kept" in output
    assert (caplog.records, len(provider.requests) <= 3 + 4) == ([], True)
    assert "Filled 27 of 27" in elicit(runs=30)


@posix_only
def test_an_open_shell_does_not_stop_elicitation(study, provider, elicit):
    elicit(runs=2)
    with open_shell(study):
        assert "replies wait in" in elicit(runs=5)
        assert "Nothing to ask for" in elicit(runs=5)
    assert "5 filled" in cli("status", "--study", study)
    assert value(study, "select count(*) from raw.responses") == len(provider.requests) == 5


def test_paid_answers_outlive_the_database(study, provider, elicit):
    elicit(runs=3)
    (study / "beliefs.duckdb").unlink()
    assert "Nothing to ask for" in elicit(runs=3)
    assert value(study, "select count(*) from raw.responses") == len(provider.requests) == 3


@pytest.mark.slow
def test_a_second_run_waits_and_the_database_stays_free(study, provider, start, gate):
    provider.script = [Act(), Act(hold=gate)]
    first = start("--concurrency", "1", "--runs", "4")
    provider.wait_for(2)
    second = start("--runs", "4")
    assert "Waiting" in second.stdout.readline()
    assert "1 filled" in cli("status", "--study", study)
    with open_shell(study):
        pass
    gate.set()
    assert [first.wait(), second.wait()] == [0, 0]
    assert "Unclosed" not in first.stdout.read()
    assert value(study, "select count(*) from raw.responses") == len(provider.requests) == 4
