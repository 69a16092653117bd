import random

import pytest
from django.template import Context, Template
from django.urls import reverse
from lxml import html

from checker.models import Check, Policy
from checker.reports.edition import Edition
from checker.reports.markup import document_html
from files.readers.reading import Flag
from tests.reports.results import origin, passage, result, spread, stored
from tests.reports.test_figures import MINE, OWN, REFERENCES, TEXT, A, B, paper, span


def page_of(client, check, **query):
    response = client.get(reverse("report", args=[check.pk]), query)
    assert response.status_code == 200
    return html.fromstring(response.text)


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def test_the_page_has_the_ratio_the_ranked_sources_and_a_passage_beside_its_scores(owner, client_of):
    page = page_of(client_of(owner), stored(owner, paper()))
    assert texts(page, "//*[@id='total']") == ["65.6%"]
    assert texts(page, "//*[@data-figure]/dd") == ["49.2%", "54.1%", "32.8%"]
    assert texts(page, "//nav[@class='sources']//*[@class='number']") == ["32.8%", "29.5%", "16.4%"]
    assert page.xpath("//article//mark/@class") == ["verbatim", "paraphrase", "verbatim", "edited"]
    assert texts(page, "//*[@class='scores']//dd") == ["0.912", "0.419", "6.54", "97.0%"]


def test_one_source_shows_all_its_passages_even_where_another_is_best(owner, client_of):
    page = page_of(client_of(owner), stored(owner, paper()), origin=B.key)
    assert texts(page, "//article//mark") == ["己庚辛壬癸", "子丑寅卯辰巳午未申酉。", "金木水"]
    assert "Title 2" in texts(page, "//*[@id='pane']//h3")[0]


def test_an_unknown_source_or_match_falls_back_to_the_whole_report(owner, client_of):
    client, check = client_of(owner), stored(owner, paper())
    assert len(page_of(client, check, origin="batch:9", match="99").xpath("//article//mark")) == 4
    assert client.get(reverse("report_match", args=[check.pk, "99"])).status_code == 404


def test_what_is_not_counted_is_shown_in_its_place(owner, client_of):
    given, flag = span("Ten, letters!"), Flag("white-text", 312, len(OWN), len(OWN), page=3)
    marked = paper(stock=[passage(TEXT, OWN, A, best=False)], template=(given,), checked=[(0, given[0])], flags=(flag,))
    page = page_of(client_of(owner), stored(owner, marked))
    assert texts(page, "//article//mark[@class='stock']") == [OWN]
    assert texts(page, "//article//*[@class='template']") == ["Ten, letters!"]
    assert texts(page, "//article//*[@class='unchecked']") == REFERENCES.split()
    assert texts(page, "//*[@id='flag-0']/preceding-sibling::*[1]") == [OWN]
    assert "page 3" in texts(page, "//*[@id='flags']//td")[1]
    assert texts(page, "//*[@id='left-out']//td") == ["参考文献", "8", "Template text", "10", "Stock wording", "10"]


def test_users_text_stays_text(owner, client_of):
    hostile = '<img src=x>"</p></mark>&amp;'
    source = origin(1, title=hostile, author=hostile, library_name=hostile)
    text = f"{hostile}\0\r前文{hostile}后文"
    check = stored(
        owner, result(text, [passage(text, f"前文{hostile}", source, hostile * 2, "edited")], [source]), name=hostile
    )
    page = page_of(client_of(owner), check)
    assert not page.xpath("//main//img")
    assert texts(page, "//article//mark") == [f"前文{hostile}"]


@pytest.mark.parametrize("seed", range(20))
def test_the_markup_keeps_every_character_at_its_offset(seed):
    rng = random.Random(seed)
    text = "字" + "".join(rng.choices('字a <&"\n𠀀', k=rng.choice([200, 5000])))
    edition = Edition(spread(text, rng.randint(1, 30)))
    page = html.fromstring(f"<article>{document_html(edition, edition.runs())}</article>")
    assert "\n".join(each.text_content() for each in page.iter("p")) == text
    for mark in page.iter("mark"):
        assert text.startswith(mark.text_content(), int(mark.get("data-at")))


def test_a_clean_document_says_so(owner, client_of):
    page = page_of(client_of(owner), stored(owner, result(OWN)))
    assert texts(page, "//*[@id='total']") == ["0.0%"]
    assert "No similar passage" in texts(page, "//*[@id='pane']")[0]


def test_an_unfinished_check_has_no_report(owner, stranger, client_of):
    check = Check.objects.create(owner=owner, name="a.txt", sections=[])
    assert client_of(owner).get(reverse("report", args=[check.pk])).url == check.get_absolute_url()
    assert client_of(owner).get(reverse("report_pdf", args=[check.pk, "full"])).status_code == 404
    assert client_of(stranger).get(reverse("report", args=[check.pk])).status_code == 404


def test_a_resubmission_shows_what_changed(owner, stranger, client_of):
    text = f"{OWN}甲乙丙丁，己庚辛壬。{MINE}赤橙黄绿青蓝紫。"
    matches = [
        passage(text, "甲乙丙丁，己庚辛壬", A, kind="edited"),
        passage(text, MINE, origin(3)),
        passage(text, "赤橙黄绿青蓝紫", B, at=500),
    ]
    earlier = paper()
    earlier.matches[2].__dict__.update(source_start=100, source_end=110)
    draft = result(text, matches, [A, B, origin(3)])
    page = page_of(client_of(owner), stored(owner, draft, previous=stored(owner, earlier)))
    # Of 35 characters, the clauses of 4, 4 and 7 are new. Then: gone, unchanged, reworded, new.
    assert texts(page, "//*[@id='changes']//td") == ["65.6% → 71.4%", "42.9%", "2", "1", "1", "1"]
    assert texts(page, "//blockquote") == ["子丑寅卯辰巳午未申酉。", "春夏秋冬东南西北中发"]
    assert not page_of(client_of(owner), stored(owner, draft, previous=stored(stranger, earlier))).xpath(
        "//*[@id='changes']"
    )


def test_badges_follow_the_pass_marks_with_one_query(db, django_assert_num_queries):
    Policy.objects.update_or_create(pk=1, defaults={"pass_mark": 10, "high_mark": 50})
    template = Template("{% load reports %}{% for ratio in ratios %}{% ratio_badge ratio %}{% endfor %}")
    with django_assert_num_queries(1):
        badges = html.fromstring(template.render(Context({"ratios": [0.1, 0.11, 0.51, None]})))
    assert badges.xpath("//span/span/@class") == ["badge success", "badge warning", "badge error"]
