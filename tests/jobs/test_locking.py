"""Writers that run at once. Only PostgreSQL could deadlock, since SQLite has one lock."""

from tests.live import Site
from tests.operations.scenes import act

UPLOAD_DURING_AN_IMPORT = """
import time
from concurrent.futures import ThreadPoolExecutor
from checker.corpus.sources import changing_corpus
from checker.corpus.uploads import read_waiting
add_uploads(library, [Member("first.txt", b"The first upload.")])
lease = Lease.take(["read"])
with ThreadPoolExecutor() as pool, changing_corpus():
    reading = pool.submit(read_waiting, lease)
    time.sleep(2)
    add_uploads(library, [Member("second.txt", b"The second upload.")])
reading.result()
print(*library.sources.order_by("pk").values_list("state", flat=True)[3:])
"""


def test_an_upload_and_the_worker_that_reads_its_library_do_not_deadlock(tmp_path):
    site = Site(tmp_path)
    site.run("migrate")
    assert act(site, UPLOAD_DURING_AN_IMPORT) == "ready waiting"
