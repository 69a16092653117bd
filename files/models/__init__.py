from files.models.audit import AuditEvent
from files.models.documents import Document, Folder, Item, Quota

__all__ = ["AuditEvent", "Document", "Folder", "Item", "Quota"]
