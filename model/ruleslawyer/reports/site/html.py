"""Pages as HTML that needs no server and no network."""

import posixpath
from collections.abc import Sequence
from functools import partial

from ruleslawyer.reports.site.assets import static_text, template
from ruleslawyer.reports.site.document import Page, spans


def html_files(pages: Sequence[Page]) -> dict[str, str]:
    files = {f"{page.path}.html": _rendered(page) for page in pages}
    return files | {name: static_text(name) for name in ("report.css", "steps.js")}


def _rendered(page: Page) -> str:
    # Both paths start at a made-up root, so that the working folder plays no part.
    relative = partial(posixpath.relpath, start=posixpath.dirname(f"/{page.path}"))
    return template("page.html").render(
        page=page, href=lambda path: relative(f"/{path}"), spans=spans, kind=lambda one: type(one).__name__
    )
