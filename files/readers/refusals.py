"""Every reason to refuse a file, each with what the user can do about it."""

from files.errors import UserError, gettext_noop
from files.readers import limits


def empty() -> UserError:
    return UserError(gettext_noop("The file is empty. Check that it was saved and sent completely."))


def no_text() -> UserError:
    return UserError(
        gettext_noop("The document contains no text. Pictures and embedded objects are not read: send the text itself.")
    )


def only_concealed_text() -> UserError:
    return UserError(
        gettext_noop("The document has no text that can be seen: all of it is hidden, white or tiny. Make it visible.")
    )


def password_protected() -> UserError:
    return UserError(gettext_noop("The file is password-protected. Save a copy without the password and send that."))


def damaged() -> UserError:
    return UserError(gettext_noop("The file is damaged or incomplete. Open it, save a new copy and send that."))


def unsupported(format_name: str) -> UserError:
    return UserError(
        gettext_noop("Unsupported format (%(format)s). Send a Word, WPS, PDF, RTF, ODT or text document."),
        format=format_name,
    )


def unrecognised() -> UserError:
    return UserError(
        gettext_noop(
            "Unsupported format: this is neither a document nor text in a known encoding. "
            "Send a Word, WPS, PDF, RTF, ODT or UTF-8 text document."
        )
    )


def scanned() -> UserError:
    return UserError(
        gettext_noop(
            "The document is a scan: its pages are pictures with no text to check. "
            "Send the original document, or run text recognition (OCR) on it first."
        )
    )


def garbled() -> UserError:
    return UserError(
        gettext_noop("The document's text comes out garbled. Send the original Word file, or export the document anew.")
    )


def too_large() -> UserError:
    return UserError(
        gettext_noop("The file is larger than %(megabytes)s MB. Compress its pictures or split it."),
        megabytes=limits.MAX_DOCUMENT_BYTES // limits.MEGABYTE,
    )


def too_long() -> UserError:
    return UserError(
        gettext_noop("The document is longer than %(characters)s characters. Split it into parts."),
        characters=f"{limits.MAX_CHARACTERS:,}",
    )


def too_many_pages() -> UserError:
    return UserError(
        gettext_noop("The document has more than %(pages)s pages. Split it into parts."), pages=f"{limits.MAX_PAGES:,}"
    )


def unpacks_too_large() -> UserError:
    return UserError(gettext_noop("The file is too large once unpacked. Split it into smaller ones."))


def too_many_members() -> UserError:
    return UserError(
        gettext_noop("The zip holds more than %(count)s files. Split it into smaller ones."),
        count=f"{limits.MAX_ARCHIVE_FILES:,}",
    )


def nested_too_deep() -> UserError:
    return UserError(
        gettext_noop("Zips are nested more than %(depth)s deep. Unpack them and send the documents."),
        depth=limits.MAX_NESTING,
    )


def no_documents() -> UserError:
    return UserError(gettext_noop("The zip or folder is empty: it holds no documents."))


def is_archive() -> UserError:
    return UserError(gettext_noop("This is a zip, where one document is needed. Unpack it and choose a document."))


def unsupported_compression() -> UserError:
    return UserError(gettext_noop("The zip uses an unusual compression method. Pack it again with standard settings."))


def cannot_open(error: OSError) -> UserError:
    return UserError(gettext_noop("The file cannot be opened: %(reason)s."), reason=error.strerror or str(error))


def too_slow() -> UserError:
    return UserError(gettext_noop("Reading the file took too long. Save a new copy, or split it, and send that."))


def out_of_memory() -> UserError:
    return UserError(
        gettext_noop("Reading the file needs too much memory. Save a new copy, or split it, and send that.")
    )


def crashed() -> UserError:
    return UserError(
        gettext_noop("The file crashed its reader and is probably damaged. Open it, save a new copy and send that.")
    )
