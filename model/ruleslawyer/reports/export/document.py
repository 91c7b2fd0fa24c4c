"""One whole exported file, with a few lines that say what to do with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.verdicts import blank_report
from ruleslawyer.errors import BadInput
from ruleslawyer.reports.export.heading import comment, heading
from ruleslawyer.reports.layout import columns
from ruleslawyer.results import counted, seat_name


@dataclass(frozen=True)
class Document:
    lines: list[str]
    summary: list[str]

    @property
    def text(self) -> str:
        return "\n".join([*self.lines, ""])


def as_smtlib(job: Job, claim: str | None) -> Document:
    from ruleslawyer.analysis.export.query import query
    from ruleslawyer.reports.export.smtlib import question, smtlib_lines

    report, asked = blank_report(job, "export"), query(job, claim)
    return Document(smtlib_lines(report, asked), question(report, asked))


def as_dot(job: Job) -> Document:
    from ruleslawyer.analysis.export.positions import drawing
    from ruleslawyer.reports.export.dot import dot_lines

    drawn = drawing(job)
    positions = sum(box.kind not in ("start", "hole") for box in drawn.boxes)
    summary = f"{counted(positions, 'position')} and {counted(len(drawn.arrows), 'arrow')}."
    return Document(dot_lines(blank_report(job, "export"), drawn), [summary])


def as_storm(job: Job, policy: str | None, seats: Sequence[str], *, is_prism: bool) -> Document:
    from ruleslawyer.analysis.export.markov import with_states
    from ruleslawyer.reports.export.storm import storm_model

    policy, side = _policy_and_side(job, policy or "random", seats)
    model = with_states(job, policy, side, partial(storm_model, is_prism=is_prism, chooses=bool(side)))
    size = counted(model.states, "state")
    if not side:
        summary = [f"A Markov chain (DTMC) of {size}, under the policy {policy}."]
    else:
        who = " and ".join(map(seat_name, side))
        others = f" The others follow the policy {policy}." * (len(side) < job.spec.players)
        how = "chooses" if len(side) == 1 else "choose as one team"
        summary = [f"A decision process (MDP) of {size}. {who} {how}, with open hands.{others}"]
    if model.stops:
        summary.append("Some plays are stopped before their end, and count only as far as they got.")
    summary += ["Properties to ask:", *(line.rstrip() for line in columns(model.questions, 2))]
    return Document(comment("//", [*heading(blank_report(job, "export")), *summary]) + model.lines, summary)


def _policy_and_side(job: Job, typed: str, seats: Sequence[str]) -> tuple[str, list[int]]:
    from ruleslawyer.analysis.odds import checked_policy
    from ruleslawyer.analysis.playing.stage import Stage
    from ruleslawyer.lowering.declarations import policy_name

    everyone = list(range(job.spec.players))
    if policy_name(typed) == "best" and "best" not in job.spec.policy_names:
        if seats:
            raise BadInput("with --seat, --policy is how the other seats play, and that cannot be best")
        return "random", everyone
    policy = checked_policy(job, typed, also=["best"])
    side = sorted(set(map(Stage(job, "random").seat, seats))) if seats else []
    return "random" if side == everyone else policy, side
