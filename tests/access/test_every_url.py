"""Every URL, as the owner, a colleague, a pupil, a stranger, an administrator and nobody."""

import io
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, resolve, reverse

from checker.api.root import api
from plagiarism_site.security.middleware import SUBMISSIONS, is_submission
from tests.access.doors import ADMINISTRATOR, ANYONE, API, PAGES
from tests.access.world import SECRET, World

OPERATIONS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, methods in api.get_openapi_schema()["paths"].items()
    for method, operation in methods.items()
}
# What even a refused request may write.
BOOKKEEPING = ("checker_tally", "checker_token", "django_session")
QUEUED = "the queue"


def url_names(patterns):
    for pattern in patterns:
        yield from url_names(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.name]


def test_every_url_has_its_line():
    names = list(url_names(get_resolver().url_patterns))
    assert len(set(names)) == len(names), "each URL needs a name of its own"
    assert set(names) - {"api"} == {door.name for door in PAGES}, "bring tests/access/doors.py up to date"
    assert OPERATIONS.keys() == {door.name for door in API}, "bring tests/access/doors.py up to date"
    assert set(names) >= SUBMISSIONS


def test_the_api_has_no_route_that_its_schema_leaves_out():
    routes = {re.sub(r"<.*?>", "{}", f"/api/v1/{each.pattern}") for each in api.urls[0]}
    described = {re.sub(r"{.*?}", "{}", path) for _, path, _ in OPERATIONS.values()}
    assert routes - described == {"/api/v1/", "/api/v1/openapi.json"}


@dataclass
class Visit:
    status: int
    location: str
    body: bytes
    headers: dict
    writes: list
    is_submission: bool


@contextmanager
def undone():
    """Gives the list of the tables that the block writes to."""
    writes = []

    def watch(execute, sql, values, *rest):
        if written := re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"', sql):
            # A library's vectors are made once, however often it is searched.
            queued = sql.startswith('INSERT INTO "checker_job"') and "vectors" not in values
            writes.append(QUEUED if queued else written[1])
        return execute(sql, values, *rest)

    with transaction.atomic(), connection.execute_wrapper(watch):
        yield writes
        transaction.set_rollback(True)


def visit(client, method, url, *arguments, **options):
    cookies = client.cookies.output(header="", attrs=[])
    with undone() as writes:
        response = getattr(client, method.lower())(url, *arguments, **options)
        body = response.getvalue()
    client.cookies.clear()
    client.cookies.load(cookies)
    writes = [table for table in writes if table not in BOOKKEEPING]
    counted = is_submission(response.wsgi_request)
    return Visit(response.status_code, response.get("Location", ""), body, response.headers, writes, counted)


def faults(door, who, visits, refused):
    """`refused` says whether one visit was turned away as this person should be."""
    if who in door.allowed:
        if all(each.status in (401, 404, 405) or each.location.startswith("/login/?") for each in visits):
            yield "is shut out"
    elif not all(refused(each) or each.status == 405 for each in visits) or not any(map(refused, visits)):
        yield "gets in"
    elif written := {table for each in visits for table in each.writes}:
        yield f"is refused, but changes {written}"
    for each in visits:
        if each.status >= 500:
            yield "meets a server error"
        if QUEUED in each.writes and not each.is_submission and door.allowed != ADMINISTRATOR:
            yield "queues work past the limit on submissions"
        if who != "owner" and SECRET.encode() in each.body:
            yield "sees the owner's things"
        if "no-store" not in each.headers["Cache-Control"] or "Content-Security-Policy" not in each.headers:
            yield "gets no protective headers"
        if "html" in each.headers.get("Content-Type", "") and (inline := _INLINE.search(each.body)):
            yield f"gets {inline[0]}, which the content security policy blocks"


_INLINE = re.compile(rb'<script(?![^>]*(src="/|application/json))|<style|<[^>]+\son[a-z]+="|(src|action)="https?:')


def filled(door, world):
    data = {name: world.things.get(value, value) for name, value in door.data.items()}
    return [world.things.get(word, word) for word in door.path], data


def test_pages_let_in_exactly_whom_they_should(make_user, client_of):
    world, found = World(make_user), []
    for who in sorted(ANYONE):
        client = client_of(world.users[who]) if who in world.users else Client()
        client.raise_request_exception = False
        for door in PAGES:
            path, data = filled(door, world)
            url = reverse(door.name, args=path)
            sent_to_sign_in = who == "anonymous" and getattr(resolve(url).func, "login_required", True)

            def refused(each, sent_to_sign_in=sent_to_sign_in):
                return each.location.startswith("/login/?") if sent_to_sign_in else each.status == 404

            visits = [visit(client, method, url, data) for method in ("GET", "POST")]
            statuses = [each.status for each in visits]
            found += [f"{who} {fault} at {url} {data}: {statuses}" for fault in faults(door, who, visits, refused)]
    assert not found, "\n".join(found)


def call(client, door, world):
    method, template, operation = OPERATIONS[door.name]
    path, data = filled(door, world)
    url = re.sub(r"{.*?}", "{}", template).format(*path)
    kinds = operation.get("requestBody", {}).get("content", {})
    if "application/json" in kinds:
        return visit(client, method, url, json.dumps(data), content_type="application/json")
    if kinds:
        data |= {name: io.BytesIO(b"Some words.") for name in ("file", "files", "other")}
    return visit(client, method, url, "" if method == "DELETE" else data)


def test_the_api_lets_in_exactly_whom_it_should(make_user, client_of):
    world, found = World(make_user), []
    for who in sorted(ANYONE):
        # With no token, even the owner's session is nobody.
        token = world.tokens.get(who)
        client = Client(headers={"Authorization": f"Bearer {token}"}) if token else client_of(world.owner)
        client.raise_request_exception = False
        for door in API:
            answer, status = call(client, door, world), 404 if token else 401
            wrong = faults(door, who, [answer], lambda each, status=status: each.status == status)
            found += [f"{who} {fault} at {door.name}{door.path}: {answer.status}" for fault in wrong]
    assert not found, "\n".join(found)
