import io

import pytest

from files import services


@pytest.fixture
def keep(owner):
    """Upload a file by its path from the top."""

    def upload(path, data=b"some text", user=owner):
        return services.upload(owner=user, parent=None, path=path, file=io.BytesIO(data))

    return upload


@pytest.fixture
def client(owner, client_of):
    return client_of(owner)
