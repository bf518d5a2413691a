import pytest

from nx_gpa import read_degrees


@pytest.fixture
def read(saved):
    return lambda content, name="data.txt", **options: read_degrees(saved(content, name), **options)


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="data.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved
