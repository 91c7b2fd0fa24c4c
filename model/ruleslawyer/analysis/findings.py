"""Turns what a search reached into findings."""

from dataclasses import replace
from functools import partial

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import Story, finding_id, hole_of, sentence
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.errors import EngineFault
from ruleslawyer.interpreter.machine import paths, traps
from ruleslawyer.ir.program import Flag
from ruleslawyer.ir.search import Loop
from ruleslawyer.lowering.spec import Declared, Rule, Spec
from ruleslawyer.results import Citation, Finding, FindingKind, RuleUse


class Findings:
    """Those found so far, each announced once, as it is found."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.found: dict[str, Finding] = {}

    def add(self, finding: Finding) -> None:
        finding = self.found[finding.id] = replace(finding, accepted=self._job.spec.accepted.get(finding.id))
        if announce := self._job.options.get("on_finding"):
            announce(self._job.game, finding)

    def add_components(self) -> None:
        spec = self._job.spec
        for part in spec.components:
            if part.needed is not None and (
                part.needed > part.box or (part.exact and part.needed != part.box)
            ):
                what = part.name.replace("_", " ")
                title = f"The {what} do not fit the box: the game takes {part.needed}, not {part.box}."
                cited = Citation(
                    part.name,
                    f"The box has {part.box} {what}.",
                    part.source,
                    part.place.file,
                    part.place.line,
                )
                self.add(Finding(f"components:{part.name}", "components", title, (cited,)))

    def add_reached(self, survey: Survey, kinds: tuple[str, ...] = ("gap", "conflict", "trap")) -> None:
        faults = [flag for flag in survey.reached if flag.kind in kinds]
        for flag in sorted(faults, key=lambda flag: (survey.reached[flag], flag)):
            if finding_id(flag) not in self.found:
                self.add(hole_finding(survey, flag, flag) if flag.is_hole else trap_finding(survey, flag))

    def add_after_search(self, survey: Survey) -> None:
        for flag in filter(lambda flag: flag.is_hole, survey.reached):
            name = finding_id(flag)
            self.found[name] = replace(self.found[name], settled_by=_settlers(survey, flag, in_force=False))
        if isinstance(survey.shape, Loop):
            self.add(endless_finding(survey, survey.shape))
        for use in rule_uses(survey):
            if use.fires == "no" and not use.is_erratum:
                title = "This rule never makes a difference: no play brings it into use."
                self.add(Finding(f"dead:{use.rule.name}", "dead", title, (use.rule,)))


def rule_uses(survey: Survey) -> tuple[RuleUse, ...]:
    exempt = survey.job.lowered(replace(survey.purpose, fold=True)).switched_off
    # A hole that stops play may be hiding the positions in which a rule fires.
    is_whole = survey.complete and Flag("stopped") not in survey.reached

    def use(rule: Rule) -> RuleUse:
        known = partial(RuleUse, rule.cite(), rule.is_erratum)
        if not rule.in_force:
            return known("left out")
        if (turns := survey.reached.get(Flag("fired", (rule.name,)))) is not None:
            return known("yes", turns)
        return known("switched off" if rule.name in exempt else "no" if is_whole else "unknown")

    return tuple(map(use, survey.job.spec.rules.values()))


def settled_holes(survey: Survey) -> tuple[Finding, ...]:
    """The holes of the printed rules that an erratum in force settles."""
    rules, found = survey.job.spec.rules, dict[Flag, Finding]()
    for flag in sorted(survey.reached, key=lambda flag: (survey.reached[flag], flag)):
        if flag.kind == "settled" and rules[flag.erratum].in_force and hole_of(flag) not in found:
            settled = hole_finding(survey, hole_of(flag), flag)
            found[hole_of(flag)] = replace(
                settled, settled_by=_settlers(survey, hole_of(flag), in_force=True)
            )
    return tuple(found.values())


def _settlers(survey: Survey, hole: Flag, *, in_force: bool) -> tuple[Citation, ...]:
    names = {flag.erratum for flag in survey.reached if flag.kind == "settled" and hole_of(flag) == hole}
    return tuple(
        rule.cite() for rule in survey.job.spec.errata if rule.name in names and rule.in_force == in_force
    )


def _declared(spec: Spec) -> dict[str, Declared]:
    everything = [
        *spec.phases,
        *spec.policies,
        *spec.measures,
        *spec.rules.values(),
        *filter(None, [spec.setup]),
    ]
    return {declared.name: declared for declared in everything}


def hole_finding(survey: Survey, hole: Flag, raised: Flag) -> Finding:
    story, spec = survey.story(raised), survey.job.spec
    declared = _declared(spec)
    voices = {name: answer for name, answer in story.voices if name in declared}
    # The step is worth citing only where no rule was running.
    rules = {name: answer for name, answer in voices.items() if name in spec.rules} or voices
    cited = tuple(declared[name].cite(answer) for name, answer in rules.items())
    note = f"It arises at {story.place}." if story.place and hole.kind == "gap" else ""
    kind: FindingKind = "gap" if hole.kind == "gap" else "conflict"
    return Finding(
        finding_id(hole),
        kind,
        story.question,
        cited,
        story.play,
        note,
        _settlers(survey, hole, in_force=False),
    )


def trap_finding(survey: Survey, flag: Flag) -> Finding:
    story, program = survey.story(flag), survey.job.lowered(survey.purpose).program
    position, line = story.steps[-1]
    every = list(paths(program, position))
    if flag not in traps(program, every) or line.first_decision is None:
        raise EngineFault(f"the interpreter does not find {flag}")
    lead = line.picks[: line.first_decision]
    one_each = {
        path.picks[len(lead)]: path.picks for path in every if path.picks[: len(lead)] == lead and path.blame
    }
    choices = []
    for picks in one_each.values():
        told = next(paths(program, position, picks)).told
        choices += [sentence(one) for one in told if one.say.role == "choice"][:1]
    title = f"A player is put out whatever they choose: {' Or: '.join(dict.fromkeys(choices))}"
    cited = tuple(_declared(survey.job.spec)[name].cite() for name in flag.names)
    return Finding(finding_id(flag), "trap", title, cited, story.play)


def loop_story(survey: Survey, loop: Loop) -> Story:
    return survey.story_of(lambda: loop.route, loop.start)


def endless_finding(survey: Survey, loop: Loop) -> Finding:
    story, spec = loop_story(survey, loop), survey.job.spec
    fired = {
        flag.names[0] for _, path in story.steps[loop.start :] for flag in path.flags if flag.kind == "fired"
    }
    cited = tuple(rule.cite() for rule in spec.rules.values() if rule.name in fired and rule.in_force)
    if not loop.can_always_end:
        note = (
            "From some positions the game cannot end at all, so random play does not end with probability 1."
        )
    elif survey.blocked:
        note = "From every position, play can reach an ending or a hole."
    else:
        note = "The game can end from every position, so random play still ends with probability 1."
    title = "Play can repeat for ever."
    return Finding(
        "endless:play",
        "endless",
        title,
        cited or tuple(phase.cite() for phase in spec.phases),
        story.play,
        note,
    )
