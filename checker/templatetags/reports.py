from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext

from checker.models import Check, Policy
from checker.reports import wording
from files.templatetags.display import percent

register = template.Library()

_CLASSES = {"pass": "success", "over": "warning", "high": "error"}


@register.simple_tag(takes_context=True)
def ratio_badge(context: template.Context, ratio: float | None, words: bool = False) -> str:
    """A ratio, or with `words` how it stands, coloured by the pass marks. They are read once for a page."""
    if not isinstance(ratio, int | float):
        return "–"
    page: Any = context.render_context.dicts[0]
    if "marks" not in page:
        policy = Policy.current()
        page["marks"] = policy.pass_mark, policy.high_mark
    level = wording.level(ratio, page["marks"])
    label = wording.LEVELS[level]
    shown, title = (label, percent(ratio)) if words else (percent(ratio), label)
    return format_html('<span class="badge {}" title="{}">{}</span>', _CLASSES[level], title, shown)


@register.simple_tag
def flag_badge(check: Check) -> str:
    """In a list, a low ratio must not stand alone where the report has integrity flags."""
    if not check.flagged:
        return ""
    return format_html(
        ' <span class="badge error" title="{}">▲ {}</span>', gettext("Integrity flags"), gettext("Flagged")
    )
