"""How long each reader takes over a 300-page thesis, and the file manager over a folder of 10,000 files."""

import random
import tempfile
from functools import partial
from typing import Any

from benchmarks.inside import seconds, set_up_django
from files.names import sort_key
from files.readers import sandbox
from tests.documents import make_docx, make_pdf
from tests.readers.texts import CITY, PARTS, SALT, TEA, make_odt, make_rtf

PAGES = 300
# What fills an A4 page in 12-point type with the spacing that theses use.
CHARACTERS_A_PAGE = 1_100


def measure() -> dict[str, float]:
    text = thesis(PAGES * CHARACTERS_A_PAGE)
    savers = {".txt": str.encode, ".docx": make_docx, ".pdf": make_pdf, ".rtf": make_rtf, ".odt": make_odt}
    figures = {}
    for name, save in savers.items():
        figures[f"Read a {PAGES}-page thesis, {name} (s)"] = seconds(partial(_read_in_a_new_process, save(text)))
    small = [text[start : start + 2000].encode() for start in range(0, 3000 * 100, 100)]
    taken = seconds(lambda: list(sandbox.read_many(small, plain=True)))
    figures["Read small text files for a corpus (million characters/s)"] = len(small) * 2000 / taken / 1e6
    return figures | _listing()


def _read_in_a_new_process(data: bytes) -> None:
    sandbox.stop_idle_children()
    sandbox.read_isolated(data)


def thesis(characters: int) -> str:
    """The parts of a thesis, around chapters of shuffled clauses with citation marks and some English."""
    rng = random.Random(1)
    clauses = (CITY + TEA).replace("。", "，").split("，")[:-1]
    lines, length = list[str](), 0
    while length < characters:
        if len(lines) % 200 == 0:
            lines.append(f"第{len(lines) // 200 + 1}章 研究")
        sentences = (
            "，".join(rng.choices(clauses, k=3)) + rng.choice(["。", "。", f"[{rng.randint(1, 99)}]。"])
            for _ in range(5)
        )
        lines.append(SALT if rng.random() < 0.05 else "".join(sentences))
        length += len(lines[-1])
    return "\n".join([*(part for _, part in PARTS[:4]), *lines, *(part for _, part in PARTS[-3:])])


def _listing() -> dict[str, float]:
    from django.test import Client

    with tempfile.TemporaryDirectory() as data:
        set_up_django(data)
        folder = _large_folder()
        client = Client(SERVER_NAME="localhost")
        client.force_login(folder.owner)

        def show(query: str) -> None:
            assert client.get(folder.get_absolute_url() + query).status_code == 200

        ways = {"first page": "", "last page by ratio": "?sort=-ratio&page=100", "search": "?q=99"}
        times = {way: seconds(partial(show, query), 5) for way, query in ways.items()}
    return {f"List a folder of 10,000 files, {way} (ms)": 1000 * taken for way, taken in times.items()}


def _large_folder() -> Any:
    """Every file in it has been checked."""
    from django.contrib.auth.models import User

    from checker.models import Check
    from files.models import Document, Folder

    user = User.objects.create_user("keeper")
    folder = Folder.objects.create(owner=user, name="class")
    names = (f"作业{number}.docx" for number in range(10_000))
    kept = Document.objects.bulk_create(
        Document(owner=user, parent=folder, name=name, sort_key=sort_key(name), size=1) for name in names
    )
    Check.objects.bulk_create(
        Check(owner=user, document=each, state="done", ratio=each.pk / 1e5, sections=[]) for each in kept
    )
    return folder


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:.2f}")
