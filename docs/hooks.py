"""MkDocs hooks. The pages are written for a code host, and these make them work as a site too."""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).parent.parent
# A code block matches too, so that nothing inside it is taken for a link.
LINK = re.compile(r"^```(?s:.*?)^```$|\]\((?![a-z]+:|#)([^)#\s]+)", re.MULTILINE)
# A code host ignores what follows the language of a code block, and MkDocs does not.
FENCE_LABEL = re.compile(r"^(```\w+) .*", re.MULTILINE)
FIRST = ("index.md", "tutorial.md", "analysis/")


def on_files(files, config):
    """The README is the front page, and each file outside docs/ that a page links to gets a page."""
    files.append(File.generated(config, "index.md", abs_src_path=str(ROOT / "README.md")))
    targets = {
        _target(page.src_uri, path)
        for page in files.documentation_pages()
        for path in LINK.findall(page.content_string)
        if path
    }
    for target in sorted(targets):
        if _address(target).startswith("source/") and (ROOT / target).exists():
            page = File.generated(config, _address(target), content=_listing(target))
            page.inclusion = InclusionLevel.NOT_IN_NAV
            files.append(page)
    return files


def on_nav(nav, config, files):
    def place(item):
        path = item.file.src_uri if item.is_page else f"{item.title.lower()}/"
        return FIRST.index(path) if path in FIRST else len(FIRST)

    nav.items.sort(key=place)
    return nav


def on_page_markdown(markdown, page, config, files):
    name = page.file.src_uri

    def relinked(link):
        if not link[1]:
            return link[0]
        return f"]({posixpath.relpath(_address(_target(name, link[1])), posixpath.dirname(name) or '.')}"

    return markdown if name.startswith("source/") else LINK.sub(relinked, FENCE_LABEL.sub(r"\1", markdown))


def _target(page, path):
    """Where a link leads, from the root of the repository."""
    folder = "" if page == "index.md" else posixpath.dirname(f"docs/{page}")
    target = posixpath.normpath(posixpath.join(folder, path))
    return f"{target}/README.md" if (ROOT / target / "README.md").is_file() else target


def _address(target):
    if target == "README.md":
        return "index.md"
    if target.startswith("docs/") and not target.endswith(".py"):
        return target.removeprefix("docs/")
    # MkDocs leaves out whatever starts with a dot.
    return f"source/{re.sub(r'(^|/)[.]', '_', target)}.md"


def _listing(target):
    path = ROOT / target
    text = "\n".join(sorted(one.name for one in path.iterdir())) if path.is_dir() else path.read_text("utf-8")
    return f"# {target}\n\n`````{path.suffix.removeprefix('.')}\n{text}\n`````\n"
