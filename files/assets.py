"""Where the templates, static files, translations and fixtures lie."""

from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent

INSTALLED = (_ROOT / "duizhao_assets").is_dir()
ASSETS = _ROOT / "duizhao_assets" if INSTALLED else _ROOT
