"""How much each erratum and each reading matters, so that a designer knows which sentence to fix first."""

from dataclasses import replace

from ruleslawyer.analysis.comparison import compare
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.needs import need_of
from ruleslawyer.analysis.odds import Odds, work_out
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.ir.program import Flag
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.results import Report, Ruling, Setting, Value

_NOISE = 1e-12  # two float sums of the same odds differ by no more


def with_rulings(job: Job, report: Report, policy: str) -> Report:
    """Each erratum is weighed with all the others in force, whatever the options leave out."""
    job = job.varied(without=())
    errata = [rule for rule in job.spec.errata if rule.applies]
    with Survey(
        job, Purpose(), lambda flag: flag.is_hole or flag.kind in ("settled", "stopped", "fired")
    ) as survey:
        survey.run()
        survey.find_shape()
    rulings = [_erratum(rule, survey) for rule in errata]
    usual = work_out(job, policy)
    rulings = [_with_frequency(job, one, usual, policy) if one.matters == "yes" else one for one in rulings]
    for setting in job.spec.settings.values():
        others = [value for value in setting.values if setting.kind == "reading" and value != setting.value]
        rulings += (_reading(job, setting, value, usual, policy) for value in others)
    rulings.sort(
        key=lambda one: (one.kind, one.matters == "no", one.matters == "unknown", -round(one.weight or 0, 12))
    )
    undecided = [
        one for one in rulings if one.matters == "unknown" or (one.matters == "yes" and one.weight is None)
    ]
    names = ", ".join(dict.fromkeys(one.name for one in undecided))
    return replace(
        report,
        left_out=(),
        stats=survey.stats,
        policy=policy,
        measures=usual.values,
        rulings=tuple(rulings),
        unknowns=(f"A limit or an open hole left these undecided, or without figures: {names}.",)
        if names
        else (),
    )


def _erratum(erratum: Rule, survey: Survey) -> Ruling:
    need = need_of(erratum, survey, first_only=True)
    ruling = Ruling(erratum.name, "erratum", erratum.text, need.is_needed, detail=need.doubt)
    if need.holes:
        return replace(ruling, detail=need.holes[0].title, play=need.holes[0].play)
    if need.is_needed == "unknown":
        return ruling
    applies = Flag("fired", (erratum.name,)) in survey.reached
    return replace(
        ruling, detail="It applies in some plays, but leaving it out opens no hole." * applies, weight=0.0
    )


def _with_frequency(job: Job, ruling: Ruling, usual: Odds, policy: str) -> Ruling:
    """Without the erratum, and with no measure to tell the seats apart, how often does play get stuck?"""
    without = job.varied(without=(ruling.name,))
    without.spec.measures = []
    stuck = work_out(without, policy, fractions=False)
    if stuck.limit or usual.limit:
        return ruling
    # Games that meet some other open hole first may or may not have come to this one.
    frequency = Value(
        "A game needs it.", max(0.0, stuck.undecided - usual.undecided), stuck.undecided, is_chance=True
    )
    return replace(ruling, frequency=frequency, weight=frequency.value)


def _reading(job: Job, setting: Setting, value: str, usual: Odds, policy: str) -> Ruling:
    other = job.varied(settings={setting.name: value})
    found = compare(job, other)
    ruling = Ruling(
        setting.name,
        "reading",
        setting.values[value],
        found.parts,
        value,
        found.detail,
        found.play,
        found.other_move,
    )
    measures = work_out(other, policy, fractions=False).values
    shifts = {
        name: new - old if abs(new - old) > _NOISE * abs(old) else 0.0
        for name in usual.values
        if name in measures
        and (new := measures[name].value) is not None
        and (old := usual.values[name].value) is not None
    }
    chances = [name for name, measure in usual.values.items() if measure.is_chance]
    weighed = [name for name in chances if name.partition("[")[0] == "win"] or chances or list(usual.values)
    weight = max(abs(shifts[name]) for name in weighed) if weighed and shifts.keys() >= set(weighed) else None
    if found.parts == "no" and any(shifts.values()):
        ruling = replace(ruling, detail="It plays the same, but a measure or the policy reads it.")
    return replace(ruling, measures=measures, shifts=shifts, weight=weight)
