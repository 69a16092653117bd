"""Schemathesis against the API, in this process. API_EXAMPLES and API_SEED give a longer or another run."""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from tests.access.doors import API
from tests.access.world import World

EXAMPLES = int(os.environ.get("API_EXAMPLES", "3"))
SEED = int(os.environ.get("API_SEED", "1"))
CONFORMANCE = "not_a_server_error status_code_conformance content_type_conformance response_schema_conformance"


@pytest.fixture
def application():
    """Like Django's test client, it must not close the connection that holds the test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_generated_requests_get_answers_that_the_schema_describes(make_user, application, subtests):
    world = World(make_user)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    schema.validate()
    load_all_checks()
    # Invented ids would all end in 404, so each path gets something of the owner's.
    things = {door.name: world.things[door.path[0]] for door in reversed(API) if door.path}
    for result in schema.get_all_operations():
        operation = result.ok()
        name = operation.definition.raw["operationId"]
        for mode in GenerationMode:
            with subtests.test(f"{name}, {mode.value}"):
                exercise(operation.as_strategy(generation_mode=mode), world.tokens["owner"], things.get(name))


def exercise(cases, token, thing):
    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def run(case):
        if thing:
            case.path_parameters = dict.fromkeys(case.path_parameters, thing)
        with transaction.atomic():
            case.call_and_validate(
                headers={"Authorization": f"Bearer {token}"}, checks=CHECKS.get_by_names(CONFORMANCE.split())
            )
            transaction.set_rollback(True)

    run()
