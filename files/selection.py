"""A selection of documents and folders."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from files.models import Document


def documents_in(user: User, document_ids: Iterable[int], folder_ids: Iterable[int]) -> list[tuple[str, Document]]:
    chosen = Document.objects.filter(owner=user, trashed=None, pk__in=document_ids)
    return [(document.name, document) for document in chosen]
