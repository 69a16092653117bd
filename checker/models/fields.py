import json
import zlib
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _Base = models.Field[Any, Any]
else:
    _Base = models.Field


class PackedField(_Base):
    """Any JSON value, compressed. Users' text goes here because PostgreSQL's text and JSON types refuse NUL."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: Any) -> bytes | None:
        if value is None:
            return None
        return zlib.compress(json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass"), 1)

    def from_db_value(self, value: bytes | None, *_: Any) -> Any:
        return None if value is None else json.loads(zlib.decompress(value).decode(errors="surrogatepass"))
