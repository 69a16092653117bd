import pytest
from django.test import Client

from checker.api.tokens import create_token


class Program:
    """A client of the API. Keyword arguments are the query, or the JSON body."""

    def __init__(self, user):
        self.client = Client(headers={"Authorization": f"Bearer {create_token(user, 'tests')}"})

    def get(self, path, /, **query):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, /, key="", **body):
        return self.client.post(f"/api/v1{path}", body, "application/json", headers={"Idempotency-Key": key})

    def form(self, path, /, key="", **fields):
        return self.client.post(f"/api/v1{path}", fields, headers={"Idempotency-Key": key})

    def patch(self, path, /, **body):
        return self.client.patch(f"/api/v1{path}", body, "application/json")

    def delete(self, path):
        return self.client.delete(f"/api/v1{path}")


@pytest.fixture
def api(owner):
    return Program(owner)
