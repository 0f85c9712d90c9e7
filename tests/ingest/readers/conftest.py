import pytest

from tests.ingest.readers.hubs.examples import Hub
from tests.support import cli, write_lines


@pytest.fixture
def load(study, tmp_path):
    """Import lines as a table into the study, and return what is printed."""

    def load(lines, *options, **expected):
        file = write_lines(tmp_path / "table.csv", *lines)
        return cli("import", file, *options, "--study", study, **expected)

    return load


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path / "hub", tmp_path / "of-hub")
