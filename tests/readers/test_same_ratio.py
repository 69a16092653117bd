"""The same text gives the same ratio however it was saved, with the real engine."""

import textwrap

import pytest
from django.urls import reverse

from checker.models import Check
from tests.documents import make_docx, make_pdf
from tests.helpers import BEES, HONEST, PRINTING, RIVER_REWORDED, checked, make_library, run_jobs
from tests.readers.texts import CITY, PARTS, SALT, TEA

pytestmark = pytest.mark.once
FRONT, BACK = ([text for _, text in parts] for parts in (PARTS[:4], PARTS[-3:]))
CHINESE = [*FRONT, "第一章 绪论", CITY, RIVER_REWORDED, HONEST, "第二章 案例", PRINTING, BEES, TEA, *BACK]
TRADITIONAL = "這份作業討論城市裏的老舊社區，以及居民如何協商加裝電梯的費用，最後說明仍然沒有解決的幾個問題。"


@pytest.mark.parametrize(
    ("paragraphs", "encodings"),
    [
        (CHINESE, ["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
        ([TRADITIONAL, "外婆笑著讓我把線再繞緊兩圈。到了傍晚，廚房裡總算飄出了熟悉的香味。"], ["cp950"]),
        ([SALT, BEES, "The café’s “naïve” menu costs €5."], ["cp1252"]),
    ],
    ids=["thesis", "traditional", "english"],
)
def test_every_format_and_encoding_gives_the_ratio_of_pasted_text(paragraphs, encodings, owner, library, client_of):
    libraries, text = [library, make_library("More", {"lifts.txt": TRADITIONAL})], "\n".join(paragraphs)
    form = {"text": text, "sensitivity": "standard", "libraries": [each.pk for each in libraries]}
    client_of(owner).post(reverse("paste"), form)
    run_jobs()
    pasted = Check.objects.get().ratio
    wrapped = "\n".join(textwrap.fill(line, 72 if line.isascii() else 36) for line in text.splitlines())
    files = [make_docx(text), make_pdf(text, "某某大学硕士学位论文"), wrapped.encode()]
    files += [text.replace("\n", "\r\n").encode(encoding) for encoding in encodings]
    assert 0.3 < pasted < 0.7
    assert [checked(owner, data, *libraries).ratio for data in files] == pytest.approx([pasted] * len(files), abs=0.01)
