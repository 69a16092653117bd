import re

_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """Without the characters that XML cannot hold, and that would make Word or Excel call the file damaged."""
    return _FORBIDDEN.sub("", text)
