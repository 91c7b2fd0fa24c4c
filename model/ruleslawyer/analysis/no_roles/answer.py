"""What `verify odds --policy no-roles` reports, and its rung of the ladder."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, inf, nextafter

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import tell
from ruleslawyer.analysis.no_roles.fitness import (
    Unfit,
    divides,
    fit_game,
    not_cooperative,
)
from ruleslawyer.analysis.no_roles.guarantee import Guarantee
from ruleslawyer.analysis.no_roles.moves import START, Graph, TooMuchWork, Work
from ruleslawyer.analysis.no_roles.programs import (
    all_win,
    group_sizes,
    seat_by_seat,
    with_goal,
    within_steps,
)
from ruleslawyer.analysis.no_roles.replaying import Replay
from ruleslawyer.analysis.no_roles.solving import Repeats, Solver
from ruleslawyer.analysis.no_roles.telling import told
from ruleslawyer.analysis.odds import cut_after
from ruleslawyer.analysis.teams import ends_alike
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput, EngineFault
from ruleslawyer.explore import reaching_words
from ruleslawyer.explore.listing import Listing, Reach
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.ir.program import Position
from ruleslawyer.results import Check, Report, Rung, Stats, Strategy, Value

_HORIZON = 60  # the steps that are followed where play can repeat
_LONGEST_ODDS = 10**30
_WIN = "Everyone wins."
_UNKNOWN = Value(_WIN, 0.0, 1.0, is_chance=True)


class _Study:
    """One game under one choice of settings. Each part is worked out when first asked for."""

    def __init__(self, job: Job, work: Work, *, closely: bool = True) -> None:
        self._job, self._work, self._closely = job, work, closely
        self._lowered = fit_game(job)
        self._must_be_cooperative()
        self._program = cut_after(self._lowered.program, job.options.get("turns"))
        self._sizes = group_sizes(job.spec.players)
        self._alike = Graph(with_goal(self._program, all_win), self._sizes, work, as_one=True)
        self._followed = self._program

    def _must_be_cooperative(self) -> None:
        program, budget = self._lowered.program, self._job.budget
        if not ends_alike(program):
            step = NativeStep(Listing(seat_by_seat(with_goal(program, divides)), in_full=False), budget)
            start = step.layout.pack(program, program.start())
            if Reach(step, budget, self._work.add).marks(start[None])[0] & reaching_words.WIN:
                raise not_cooperative(self._job)

    @cached_property
    def guarantee(self) -> Guarantee:
        return Guarantee(self._program, self._alike)

    @cached_property
    def solver(self) -> Solver:
        try:
            solver = Solver(with_goal(self._program, all_win), self._sizes, self._alike, self._work)
            solver.solve(closely=self._closely)
        except Repeats:
            self._followed = within_steps(self._program, _HORIZON)
            program = with_goal(self._followed, all_win)
            alike = Graph(program, self._sizes, self._work, as_one=True)
            solver = Solver(program, self._sizes, alike, self._work)
            solver.solve(closely=self._closely)
        return solver

    @property
    def repeats(self) -> bool:
        return self._followed is not self._program

    def losses(self) -> tuple[Fraction, Fraction]:
        """The chance of losing that no strategy gets below, and that of the one found."""
        least, most = self.solver.bound(START), self.solver.loss(START)
        verdict = self.guarantee.verdict
        if (verdict == "proved" and least) or (verdict == "refuted" and not most):
            raise EngineFault("the odds without roles contradict the guarantee")
        return (least, least) if verdict == "proved" else (least, most)

    def value(self) -> Value:
        least, most = self.losses()
        if least == most:
            return Value(_WIN, *_around(1 - most), 1 - most, is_chance=True)
        return Value(_WIN, _around(1 - most)[0], _around(1 - least)[1], is_chance=True)

    def strategy(self) -> Strategy | None:
        if self.solver.loss(START) == 1:
            return None
        replay = Replay(self._followed, self.solver, self._job.budget)
        strategy = told(self._lowered, self.solver, replay, self._job.spec.turn_word, repeats=self.repeats)
        return strategy if any(visit.plan for visit in replay.visits.values()) else None

    def check(self, *, is_solved: bool) -> Check:
        def liked(position: Position, moment: int) -> int | None:
            if is_solved and not self.repeats:
                players = self._job.spec.players
                node = self.solver.graph.node_of(position, (players,) * players)
                if self.solver.loss(node) < 1:
                    (mix,) = self.solver.plan(node)[moment]
                    return max(mix, key=mix.__getitem__)
            return None

        guarantee, play = self.guarantee, None
        if guarantee.verdict == "refuted":
            route, repeats_from = guarantee.losing_play(liked)
            play = tell(self._lowered, route, repeats_from=repeats_from).play
        text = "A strategy that everyone shares can guarantee a win."
        verdict, engines = guarantee.verdict, ("explore",) * (guarantee.verdict != "unknown")
        return Check("no_roles_guarantee", text, verdict, verdict, engines, self.reason(), play)

    def reason(self) -> str:
        guarantee, turn = self.guarantee, self._job.spec.turn_word
        if guarantee.verdict == "proved":
            return f"Guaranteed: the team wins with everyone making the same choice in every {turn}."
        if guarantee.verdict == "unknown":
            if guarantee.is_whole and self._program is self._lowered.program:
                return "Whether it is guaranteed depends on how an open hole is settled."
            return "Whether it is guaranteed was not decided within the limits."
        then = "the team is not sure to win"
        if not (guarantee.ever_wins or guarantee.may_stop):
            stuck = guarantee.only_situation() if self._closely else ""
            then = f'the team never gets past "{stuck}"' if stuck else "the team cannot win"
        return (
            "Never guaranteed: players who cannot be told apart may all make the same choice "
            f"in every {turn}, and then {then}."
        )

    def notes(self) -> list[str]:
        (least, most), notes = self.losses(), []
        if least == most:
            return []
        if most < 1:
            notes.append(f"The strategy found fails to win {_one_in(most, up=True)}.")
        if least:
            notes.append(f"Every shared strategy fails to win {_one_in(least, up=False)}.")
        if self.repeats:
            notes.append(f"Play can repeat, so the bounds leave open what comes after {_HORIZON} steps.")
        elif self.solver.meets_holes and self._program is self._lowered.program:
            notes.append(
                "Play can run into an open hole, which the bounds count once as lost and once as won."
            )
        if not self.solver.is_whole:
            notes.append("The rarest positions were left out, which widens the bounds.")
        return notes

    def limits(self) -> list[str]:
        least, most = self.losses()
        if least != most and self._program is not self._lowered.program and self.solver.meets_holes:
            return [f"the limit of {self._job.options.get('turns')} on {self._job.spec.turn_word}s"]
        # For two players the optimum is promised. For more, bounds are the answer.
        falls_short = least != most and not self.solver.is_whole and self._job.spec.players <= 2
        is_undecided = self.guarantee.verdict == "unknown" and not self.guarantee.is_whole
        return ["the limit on positions"] * (falls_short or is_undecided)


def _around(chance: Fraction) -> tuple[float, float]:
    """The nearest floats on either side."""
    near = float(chance)
    return (near if near <= chance else nextafter(near, -inf)), (
        near if near >= chance else nextafter(near, inf)
    )


def _one_in(chance: Fraction, *, up: bool) -> str:
    side = "at most" if up else "at least"
    if chance > Fraction(1, 100):
        return f"{side} {(ceil if up else floor)(10_000 * chance) / 100:g}% of games"
    games = (floor if up else ceil)(1 / chance)
    if games > _LONGEST_ODDS:
        return "fewer than 1 game in 10^30" if up else "some games"
    return f"{side} 1 game in {games:,}"


def with_no_roles(job: Job, report: Report, *, parts: bool = True) -> Report:
    if job.engine == "interpreter":
        raise BadInput("only the explorer works out no-roles. Use the engine auto or explore.")
    work, limits = Work(job.budget), list[str]()
    report = replace(report, policy="no-roles", measures={"win": _UNKNOWN})
    study, has_verdict, states = None, False, 0
    try:
        study = _Study(job, work)
        has_verdict = bool(study.guarantee)
        report = replace(report, measures={"win": study.value()}, notes=(*report.notes, *study.notes()))
        limits, states = study.limits(), len(study.solver.graph) - START
        stats = Stats(states, work.paths, complete=study.solver.is_whole and not limits, symmetry="any")
        report = replace(report, stats=stats)
        with job.budget.unlimited():
            report = replace(report, strategy=study.strategy())
        for label, other in _parts(job).items() if parts else ():
            report = replace(report, parts=report.parts | {label: {"win": _part(other, limits)}})
    except LimitReached as reached:
        limits.append(str(reached))
    if study and has_verdict:
        with job.budget.unlimited():
            report = replace(report, checks=(*report.checks, study.check(is_solved=states > 0)))
    stops = (f"The odds stopped at {limit}, so the figures are bounds." for limit in dict.fromkeys(limits))
    return replace(report, unknowns=(*report.unknowns, *stops))


def _parts(job: Job) -> dict[str, Job]:
    if not (name := job.spec.parts) or (setting := job.spec.settings[name]).value != setting.default:
        return {}
    return {f"{name}={word}": job.varied(settings={name: word}) for word in list(setting.values)[1:]}


def _part(job: Job, limits: list[str]) -> Value:
    try:
        study = _Study(job, Work(job.budget))
        limits += study.limits()
        return study.value()
    except Unfit:
        return _UNKNOWN


def rung(job: Job, most_work: int) -> Rung | None:
    """None where no-roles does not apply. `most_work` counts the paths followed natively."""
    name, answer = "no roles", "See 'verify odds --policy no-roles'."
    try:
        study = _Study(job, Work(job.budget, most_work), closely=False)
        reason = study.reason()
        answer = f"{reason} For the odds, see 'verify odds --policy no-roles'."
        return Rung(name, reason, study.value())
    except Unfit:
        return None
    except (TooMuchWork, LimitReached):
        return Rung(name, answer)
