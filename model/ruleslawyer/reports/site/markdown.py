"""Pages as Markdown, for a code host and for a docs site."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ruleslawyer.reports.layout import joined, markdown
from ruleslawyer.reports.site import document as doc

_SIGNS = {"good": "✅ ", "bad": "❌ ", "doubt": "❓ ", "plain": ""}
_NOTICE = "<!-- Written by `verify report`. Edit the spec, not this file. -->"


def markdown_files(pages: Sequence[doc.Page]) -> dict[str, str]:
    addresses = {page.path: _address(page) for page in pages}
    files: dict[str, list[str]] = {}
    for page in pages:
        file, anchor = addresses[page.path]
        writer = _Writer(file, addresses, depth=int(bool(page.chapter)))
        if file not in files:
            files[file] = writer.opening(page)
        if page.chapter:
            files[file] += [f'<a id="{anchor}"></a>', f"## {_plain(page.title)}"]
        files[file] += map(writer.block, page.blocks)
    return {file: "\n\n".join([*parts, _NOTICE]) + "\n" for file, parts in files.items()}


def _address(page: doc.Page) -> tuple[str, str]:
    folder, name = posixpath.split(page.path)
    if page.chapter:
        return f"{folder}.md", name
    # A code host shows README.md when its folder is opened.
    return posixpath.join(folder, "README.md" if name == "index" else f"{name}.md"), ""


def _plain(words: str) -> str:
    """Spaces at the ends stay, since the words may be part of a sentence."""
    return " " * words.startswith(" ") + markdown(words) + " " * (words.endswith(" ") and not words.isspace())


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


@dataclass(frozen=True)
class _Writer:
    file: str
    addresses: dict[str, tuple[str, str]]
    depth: int  # how far headings move down

    def opening(self, page: doc.Page) -> list[str]:
        title = f"# {_plain(page.chapter or page.title)}"
        if not page.menu:
            return [title]
        menu = [doc.Strong(link.text) if link.page == page.path else link for link in page.menu]
        links = self._text(doc.separated(([one] for one in (*menu, doc.Link("All games", "index"))), " · "))
        return [title, links if page.title == page.game else f"{_plain(page.game)} · {links}"]

    def block(self, block: doc.Block) -> str:
        match block:
            case doc.Heading():
                return f"{'#' * (block.level + self.depth)} {_plain(block.text)}"
            case doc.Paragraph():
                return "> " * block.is_warning + self._text(block.text)
            case doc.Bullets():
                return "\n".join(f"- {self._text(entry)}" for entry in block.entries)
            case doc.Table():
                return _table([*map(_plain, block.head)], ([*map(self._text, row)] for row in block.rows))
            case doc.Entry():
                facts = (f"- *{label}:* {self._text(text)}" for label, text in block.facts)
                return "\n".join([f"### {_plain(block.title)}", "", *facts])
            case doc.Command():
                return f"```sh\n{joined([block.line])}\n```"
            case doc.Figure():
                return f"![{_plain(block.description)}]({self._relative(block.path)})"
            case doc.Folded():
                return self.block(block.table)
            case doc.Grid():
                return self._grid(block)
            case doc.Steps():
                return self._steps(block.steps)

    def _relative(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self.file}"))

    def _text(self, text: doc.Text) -> str:
        return re.sub(" +", " ", "".join(map(self._span, doc.spans(text)))).strip()

    def _span(self, span: doc.Span) -> str:
        match span:
            case str():
                return _plain(span)
            case doc.Link():
                file, anchor = self.addresses[span.page]
                return f"[{markdown(span.text)}]({self._relative(file)}{'#' * bool(anchor)}{anchor})"
            case doc.Code():
                is_tame = re.fullmatch(r"[\w./:=-]+", span.text)
                return f"`{span.text}`" if is_tame else f"<code>{markdown(span.text)}</code>"
            case doc.Strong():
                return f"**{words}**" if (words := markdown(span.text)) else ""
            case doc.Badge():
                return f"{_SIGNS[span.tone]}**{markdown(span.text)}**"
            case doc.Break():
                return "<br>"

    def _grid(self, grid: doc.Grid) -> str:
        """A code host cannot show some thirty columns, so this keeps the rules that meet another."""
        squares = {(row, column): one for row, own in enumerate(grid.rows) for column, one in enumerate(own)}
        kept = sorted({at for place, one in squares.items() if one.status != "independent" for at in place})
        if not kept:
            return "Every pair of rules is independent."

        def sign(square: doc.Square | None) -> str:
            if square and square.page:
                return self._span(doc.Link(square.sign, square.page))
            return square.sign if square else ""

        rows = (
            [
                f"{number} {self._span(doc.Code(grid.names[row]))}",
                *(sign(squares.get((row, at))) for at in kept[:-1]),
            ]
            for number, row in enumerate(kept, 1)
        )
        table = _table(["Rule", *map(str, range(1, len(kept)))], rows)
        return table + "\n\nEach rule that is not listed is independent of all others." * (
            len(kept) < len(grid.names)
        )

    def _steps(self, steps: Sequence[doc.Step]) -> str:
        def holding(one: doc.Holding) -> doc.Text:
            parts = ([doc.Strong(part)] if is_new else part for part, is_new in one.parts)
            return [f"{one.name}: ", *doc.separated(parts, ", ")]

        def row(step: doc.Step) -> list[str]:
            words: list[doc.Span] = [doc.Strong(", ".join(filter(None, (step.label, step.situation))))]
            words += [doc.Break(), step.words, " (The table is as this move begins.)" * step.is_before]
            owners = (doc.separated(map(holding, own), doc.Break()) for own in step.owners.values())
            return [*map(self._text, (words, *owners))]

        return _table(["Move", *map(_plain, steps[0].owners)], map(row, steps))
