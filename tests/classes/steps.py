"""What people do on the pages of an assignment."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from checker.assignments.handing_in import hand_in
from checker.checks.submit import Work
from tests.helpers import run_jobs

SHEET = "请结合本学期所学的内容，任选一个自己熟悉的题目写一篇短文，要求观点明确、材料具体，并在下周五之前交给课代表。"


def file(name, content):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


def post(client, name, subject, /, **data):
    return client.post(reverse(name, args=[subject.pk]), data, follow=True)


def handed_in(assignment, member, text, name="essay.txt"):
    check = hand_in(assignment, member, [Work(name, text.encode())])
    run_jobs()
    check.refresh_from_db()
    return check


def class_list(client, assignment, **query):
    return client.get(assignment.get_absolute_url(), query).context


def letters(text):
    return sum(character.isalnum() for character in text)
