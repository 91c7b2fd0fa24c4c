"""The templates and static files that ship with the package."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ruleslawyer.reports.layout import inert

_PACKAGE = "ruleslawyer.reports.site"


def static_text(name: str) -> str:
    return (files(_PACKAGE) / "static" / name).read_text(encoding="utf-8")


@cache
def template(name: str) -> Template:
    return Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    ).get_template(name)


def _without_controls(value: object) -> object:
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value
