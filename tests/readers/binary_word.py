"""Writes the smallest Word 97 file that holds formatted runs."""

import struct

_SECTOR, _END, _FREE = 512, 0xFFFFFFFE, 0xFFFFFFFF
HIDDEN, DELETED = b"\x3c\x08\x01", b"\x00\x08\x01"
WHITE, TINY = b"\x70\x68\xff\xff\xff\x00", b"\x43\x4a\x02\x00"
SHADED = b"\x71\xca\x0a" + b"\0\0\0\xff" + b"\x20\x30\x60\0" + b"\0\0"
PICTURE = b"\x03\x6a\0\0\0\0"


def make_doc(runs, footnotes="", flags=0, version=0xC1, pictures=b""):
    """`runs` are pairs of text and modifiers. Paragraphs end with a carriage return."""
    texts = [text.encode("utf-16-le") for text, _ in runs] + [footnotes.encode("utf-16-le")]
    edges = [2 * _SECTOR]
    for text in texts[:-1]:
        edges.append(edges[-1] + len(text))
    page, free = bytearray(_SECTOR), _SECTOR - 2
    struct.pack_into(f"<{len(edges)}I", page, 0, *edges)
    page[-1] = len(runs)
    for index, (_, modifiers) in enumerate(runs):
        if modifiers:
            free = (free - len(modifiers) - 1) & ~1
            page[free : free + len(modifiers) + 1] = bytes([len(modifiers)]) + modifiers
            page[4 * len(edges) + index] = free // 2
    main, length = (edges[-1] - edges[0]) // 2, sum(map(len, texts)) // 2
    pages = struct.pack("<3I", edges[0], edges[-1], 1)
    pieces = struct.pack("<BI2IHIH", 2, 16, 0, length, 0, edges[0], 0)
    header = bytearray(_SECTOR)
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, version, flags)
    struct.pack_into("<2I", header, 76, main, length - main)
    struct.pack_into("<2I", header, 154 + 8 * 12, 0, len(pages))
    struct.pack_into("<2I", header, 154 + 8 * 33, len(pages), len(pieces))
    return make_ole({"WordDocument": header + page + b"".join(texts), "0Table": pages + pieces, "Data": pictures})


def make_ole(streams):
    """A compound file of up to three streams, 60 KB in all. Padding keeps them out of the store for short ones."""
    table, body = [0xFFFFFFFD, _END], b""
    directory = _entry("Root Entry", 5, _FREE, 1, _END, 0)
    for number, (name, data) in enumerate(streams.items(), 1):
        sectors, first = max(8, -(-len(data) // _SECTOR)), len(table)
        table += [*range(first + 1, first + sectors), _END]
        body += bytes(data).ljust(sectors * _SECTOR, b"\0")
        directory += _entry(name, 2, number + 1 if number < len(streams) else _FREE, _FREE, first, sectors * _SECTOR)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, 1, 0, 4096, _END, 0, _END, 0, 0)
    allocation = struct.pack(f"<{len(table)}I", *table)
    return header.ljust(_SECTOR, b"\xff") + allocation.ljust(_SECTOR, b"\xff") + directory.ljust(_SECTOR, b"\0") + body


def _entry(name, kind, sibling, child, start, size):
    encoded = name.encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded) + 2, kind, 1, _FREE, sibling, child, start, size)
