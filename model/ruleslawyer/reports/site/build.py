"""From dossiers to the files of a site."""

from collections.abc import Sequence

from ruleslawyer.analysis.dossier import Dossier
from ruleslawyer.reports.site.answers import answers_page, holes_answer
from ruleslawyer.reports.site.balance import balance_page
from ruleslawyer.reports.site.document import Block, Figure, Heading, Page, Paragraph, separated, slug
from ruleslawyer.reports.site.faq import faq_page
from ruleslawyer.reports.site.html import html_files
from ruleslawyer.reports.site.markdown import markdown_files
from ruleslawyer.reports.site.matrix import matrix_page
from ruleslawyer.reports.site.odds import odds_page
from ruleslawyer.reports.site.plays import Plays
from ruleslawyer.reports.site.rules import rules_page
from ruleslawyer.reports.site.strategies import strategies_page
from ruleslawyer.reports.site.subject import MENU, Subject, with_players
from ruleslawyer.reports.site.sweeps import sweeps_page


def site_files(dossiers: Sequence[Dossier], form: str) -> dict[str, str]:
    """The text of each file, by its path in the site. `form` is html or markdown."""
    subjects: list[Subject] = []
    for dossier in dossiers:
        subjects.append(Subject(dossier, slug(dossier.game.name, [one.folder for one in subjects])))
    pages = [_front_page(subjects), *(page for subject in subjects for page in _game_pages(subject))]
    figures = {one.path: one.svg for page in pages for one in page.blocks if isinstance(one, Figure)}
    return (html_files if form == "html" else markdown_files)(pages) | figures


def _game_pages(subject: Subject) -> list[Page]:
    plays = Plays(subject)
    pages = [page(subject, plays) for page in (answers_page, faq_page, matrix_page, strategies_page)]
    pages += (page(subject) for page in (odds_page, balance_page, sweeps_page, rules_page))
    return [*pages, *plays.pages()]


def _front_page(subjects: Sequence[Subject]) -> Page:
    blocks: list[Block] = [
        Paragraph("What each rulebook guarantees, where it has holes, and how to rule on them.")
    ]
    for subject in subjects:
        question = f"Do the printed rules cover every play with {with_players(subject.editions)}? "
        blocks += [
            Heading(subject.game.title),
            *([Paragraph(subject.game.text)] if subject.game.text else []),
            Paragraph([question, *holes_answer(subject)]),
            *subject.skipped(),
            *subject.warnings(),
            Paragraph(separated(([subject.link(text, page)] for page, text in MENU.items()), " · ")),
        ]
    return Page("index", "Analysis", blocks)
