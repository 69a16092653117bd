from files.models.audit import AuditEvent
from files.models.documents import Document, Folder

__all__ = ["AuditEvent", "Document", "Folder"]
