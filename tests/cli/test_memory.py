import errno

import pytest


@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.ENOMEM, "Cannot allocate memory")])
def test_running_out_of_memory_gives_one_line(run, monkeypatch, error):
    def exhausted(*arguments, **options):
        raise error

    monkeypatch.setattr("aboutness.engine.connection.Engine.request_bytes", exhausted)
    (line,) = run("status", "news", code=1).output.splitlines()
    assert "Out of memory" in line
