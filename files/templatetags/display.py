"""Tags and filters that every template has."""

from django import template
from django.urls import reverse
from django.utils.html import format_html

from files.web import explain

register = template.Library()
register.filter(explain)


@register.filter
def percent(ratio: float | None) -> str:
    """A share as a percentage. Only none reads as 0%, and only all as 100%."""
    if not isinstance(ratio, int | float):
        return "–"
    return f"{min(max(ratio, 0.001), 0.999) if 0 < ratio < 1 else ratio:.1%}"


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, name: str, label: str) -> str:
    """A link that is marked as current on its page and on the pages below it."""
    url = reverse(name)
    path = context.get("nav_path") or context.request.path
    current = path == url or (url != "/" and path.startswith(url))
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)
