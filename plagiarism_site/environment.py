"""Reads settings from the environment, and says how to mend a bad one."""

import os
import secrets
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from files.assets import ASSETS, INSTALLED


def flag(name: str) -> bool:
    value = os.environ.get(name, "").lower()
    if value not in ("", "0", "false", "no", "1", "true", "yes"):
        raise ImproperlyConfigured(f"Set {name} to 1 or 0, not {value!r}.")
    return value in ("1", "true", "yes")


def number(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"Set {name} to a whole number, not {value!r}.")
    return int(value)


def folder(name: str, default: Path) -> Path:
    return Path(os.environ.get(name) or default).expanduser().resolve()


def data_dir() -> Path:
    path = folder("DUIZHAO_DATA_DIR", user_data_path("duizhao") if INSTALLED else ASSETS / "data")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def site_url() -> SplitResult:
    url = urlsplit(os.environ.get("DUIZHAO_SITE_URL") or "http://127.0.0.1:8000")
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
        raise ImproperlyConfigured("Set DUIZHAO_SITE_URL to a scheme and a host, such as https://check.example.edu.")
    return url


def secret_key(data: Path) -> str:
    """The configured key, or the data folder's own, made on first use."""
    if key := os.environ.get("DUIZHAO_SECRET_KEY"):
        return key
    path = data / "secret-key"
    if not path.exists():
        # Linking a finished file means that processes starting together all read the same key.
        draft = data / f"secret-key.{os.getpid()}"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        try:
            path.hardlink_to(draft)
        except FileExistsError:
            pass
        finally:
            draft.unlink()
    return path.read_text().strip()
