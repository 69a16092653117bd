"""The QR code of a verification link."""

from itertools import groupby

from reportlab.graphics.barcode.qrencoder import QRCode, QRErrorCorrectLevel


def dark_runs(url: str) -> tuple[int, list[tuple[int, int, int]]]:
    """The code's side in modules, and the column, row and length of each run of dark ones."""
    code = QRCode(None, QRErrorCorrectLevel.M)
    code.addData(url)
    code.make()
    runs = []
    for row, modules in enumerate(code.modules):
        column = 0
        for dark, group in groupby(map(bool, modules)):
            length = len(list(group))
            if dark:
                runs.append((column, row, length))
            column += length
    return code.getModuleCount(), runs
