"""Each rule with its source, and whether it ever fires."""

from ruleslawyer.reports.site.document import (
    Badge,
    Block,
    Break,
    Code,
    Heading,
    Page,
    Paragraph,
    Strong,
    Table,
    Text,
)
from ruleslawyer.reports.site.subject import Subject, source_of
from ruleslawyer.results import RuleUse


def rules_page(subject: Subject) -> Page:
    by_name = [{use.rule.name: use for use in edition.verified.rules} for edition in subject.editions]
    every = {name: use for uses in by_name for name, use in uses.items()}
    opening = (
        "The rules as the model words them. A rule fires when it forbids a choice, answers a question or "
        f"changes the table. The columns give the first {subject.game.turn} in which it can."
    )
    blocks: list[Block] = [Paragraph(opening), *subject.warnings()]
    for title, is_erratum in (("Printed rules", False), ("Errata", True)):
        rows = [
            [_wording(use), *(_fires(subject, uses.get(name)) for uses in by_name)]
            for name, use in every.items()
            if use.is_erratum == is_erratum
        ]
        blocks += [Heading(title), Table(["Rule", *subject.columns], rows)] if rows else []
    return subject.page("rules", "Rules", blocks)


def _wording(use: RuleUse) -> Text:
    rule = use.rule
    place = Code(f"{rule.file}:{rule.line}")
    return [Strong(f"{source_of(rule)}:"), f" {rule.text}", Break(), Code(rule.name), " ", place]


def _fires(subject: Subject, use: RuleUse | None) -> Text:
    match use.fires if use else "switched off":
        case "yes":
            return (
                f"fires from {subject.game.turn} {use.turns}" if use and use.turns else "fires from the start"
            )
        case "no":
            return [Badge("never fires", "plain" if use and use.is_erratum else "bad")]
        case "unknown":
            return [Badge("unknown", "doubt")]
        case other:
            return [Badge(other, "plain")]
