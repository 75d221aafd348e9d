from uuid import uuid4

import pytest

from tests.support.mongod import Mongod


@pytest.fixture(scope="session")
def mongod(tmp_path_factory):
    with Mongod(tmp_path_factory.mktemp("mongod")) as server:
        yield server


@pytest.fixture
def mongo_uri(mongod):
    """An empty database of its own."""
    return mongod.uri(f"test{uuid4().hex}")


@pytest.fixture(params=["sqlite", "mongodb"])
def location(request, tmp_path):
    """An empty store of each kind."""
    return request.getfixturevalue("mongo_uri") if request.param == "mongodb" else str(tmp_path / "store.db")
