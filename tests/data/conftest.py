import pytest

from nx_gpa import read_degrees


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_degrees(tmp_path / name, **options)

    return read
