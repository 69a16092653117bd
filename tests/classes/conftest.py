import pytest
from django.contrib.auth.models import Group

from checker.models import Assignment


@pytest.fixture
def pupils(make_user):
    """Three members of one group."""
    group, users = Group.objects.create(name="Class 1"), []
    for username, name in (("s01", "王芳"), ("s02", "李明"), ("s03", "王芳菲")):
        user = make_user(username)
        user.first_name = name
        user.save()
        user.groups.add(group)
        users.append(user)
    return users


@pytest.fixture
def collecting(reviewer, pupils):
    """An assignment without a library."""
    assignment = Assignment.objects.create(reviewer=reviewer, title="Essay")
    assignment.groups.set(Group.objects.all())
    return assignment


@pytest.fixture
def assignment(collecting, library):
    collecting.libraries = [library.pk]
    collecting.save()
    return collecting


@pytest.fixture
def teacher(reviewer, client_of):
    return client_of(reviewer)
