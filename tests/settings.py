"""The site's settings on a throwaway data folder. The encoder is prepared once and kept between runs."""

import atexit
import os
import shutil
import tempfile

from platformdirs import user_cache_path

os.environ["DUIZHAO_DATA_DIR"] = tempfile.mkdtemp(prefix="duizhao-test-")
os.environ.setdefault("DUIZHAO_MODEL_CACHE", str(user_cache_path("duizhao-tests")))
atexit.register(shutil.rmtree, os.environ["DUIZHAO_DATA_DIR"], ignore_errors=True)

from plagiarism_site.settings import *  # noqa: E402, F403
