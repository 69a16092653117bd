import pytest


@pytest.fixture
def admin(administrator, client_of):
    """The administrator's client."""
    return client_of(administrator)


@pytest.fixture
def issued_hashes(settings):
    """Lets issued passwords be verified, while chosen ones keep the tests' fast hash."""
    settings.PASSWORD_HASHERS = [*settings.PASSWORD_HASHERS, "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
