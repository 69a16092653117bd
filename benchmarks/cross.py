"""Times the cross-check of a class, from its zip to its overview: python -m benchmarks.cross [ESSAYS]

The essays are cut from the journal papers of the `scale` set. Each begins with the same assignment sheet, one in five
holds a third of another, and in every class of forty, eight share a paragraph. One worker does all the work.
"""

import io
import random
import sys
import time
import zipfile
from pathlib import Path

from benchmarks.commands import new_site
from benchmarks.inside import set_up_django

CHARACTERS = 3_000
SHEET = (
    "课程论文要求：请结合本学期所学内容，自选题目撰写一篇三千字左右的文章。\n"
    "文章应当观点明确、材料具体、条理清楚，引用他人成果须注明出处，并于第十六周周五之前提交。\n"
)


def essays(corpus: Path, count: int) -> list[str]:
    papers = "".join(path.read_text("utf-8") for path in sorted(corpus.iterdir()))
    chance = random.Random(0)
    pieces = [papers[at : at + CHARACTERS] for at in range(0, len(papers) - CHARACTERS, CHARACTERS)]
    chance.shuffle(pieces)
    texts, spare = pieces[:count], pieces[count:]
    for at in range(count):
        if at % 5 == 0:
            texts[at] = f"{texts[at][:2000]}\n{chance.choice(pieces[:count])[1000:2000]}"
        elif at % 5 == 1:
            texts[at] = f"{spare[at // 40][:300]}\n{texts[at][300:]}"
    return [SHEET + text for text in texts]


def measure(count: int = 200) -> dict[str, float]:
    with new_site() as site:
        set_up_django(site.folder)
        return _cross_check(essays(site.corpus, count))


def _cross_check(texts: list[str]) -> dict[str, float]:
    from django.contrib.auth.models import User
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.test import Client
    from django.urls import reverse

    from checker import workbench
    from checker.checks.submit import Options, submit, uploaded
    from checker.jobs import runner
    from checker.jobs.kinds import QUEUES
    from checker.jobs.lease import Lease
    from checker.models import Check

    workbench.current().warm_up()
    teacher = User.objects.create_user("teacher")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number, text in enumerate(texts):
            archive.writestr(f"{number:04}/作业.txt", text)

    began, cpu = time.perf_counter(), time.process_time()
    works = uploaded([SimpleUploadedFile("class.zip", packed.getvalue())])
    batch = submit(owner=teacher, works=works, options=Options([], cross=True, template=SHEET))[0].batch_id
    while lease := Lease.take(QUEUES):
        runner.run(lease)
    seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    assert not Check.objects.filter(state__in=Check.UNFINISHED).exists()

    client = Client(headers={"host": "localhost"})
    client.force_login(teacher)
    client.get(url := reverse("batch_overview", args=[batch]))
    began = time.perf_counter()
    assert client.get(url).status_code == 200
    return {
        f"Cross-check of {len(texts):,} essays (s)": seconds,
        "Its processor time (s)": cpu,
        "Its overview page (ms)": 1000 * (time.perf_counter() - began),
        "Essays with a report": Check.objects.filter(state=Check.State.DONE).count(),
    }


if __name__ == "__main__":
    for label, figure in measure(*map(int, sys.argv[1:])).items():
        print(f"{label}: {figure:,.1f}")
