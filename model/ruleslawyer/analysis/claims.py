"""Gives each claim its verdict. Where anything is in doubt, that is unknown."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ruleslawyer.analysis.findings import loop_story
from ruleslawyer.analysis.narration import Story, tell
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import EngineFault, SpecError
from ruleslawyer.ir.program import Choose, Flag, Picker, walk
from ruleslawyer.ir.search import Finite, Longest, Loop
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import Claim
from ruleslawyer.results import Check, Verdict, counted

if TYPE_CHECKING:
    from ruleslawyer.smt.induction import Induction


@dataclass
class Judge:
    survey: Survey
    _inductive: dict[str, bool] = field(default_factory=dict)

    def ruled_out(self) -> list[Flag]:
        """Proves early what is to be proved by induction anyway, so that a large search can skip it."""
        claims = (claim for claim in self.survey.purpose.claims if claim.by_induction and self._uses_z3)
        proved = (claim.name for claim in claims if self._is_inductive(claim))
        return [flag for name in proved for flag in (Flag("broken", (name,)), Flag("unjudged", (name,)))]

    def _is_inductive(self, claim: Claim) -> bool:
        if claim.name not in self._inductive:
            self._inductive[claim.name] = self._proof(claim, rule_out_holes=False).holds
        return self._inductive[claim.name]

    def _proof(self, claim: Claim, *, rule_out_holes: bool) -> "Induction":
        from ruleslawyer.smt.induction import prove

        job = self.survey.job
        program = job.lowered(Purpose(claims=(claim,), strict=True, fold=True)).program
        return prove(program, claim.name, job.budget, rule_out_holes=rule_out_holes)

    def check(self, claim: Claim) -> Check:
        if claim.kind in ("policy_wins", "probability"):
            from ruleslawyer.analysis import odds_claims

            return odds_claims.check(self.survey.job, claim)
        judge = {"always": self._always, "possible": self._possible, "can_force": self._can_force}
        return judge.get(claim.kind, self._ends_within)(claim)

    def _verdict(self, claim: Claim, verdict: Verdict, detail: str, story: Story | None = None) -> Check:
        engines = () if verdict == "unknown" else (self.survey.engine,)
        return Check(
            claim.name, claim.text, verdict, claim.expected, engines, detail, story.play if story else None
        )

    @property
    def _uses_z3(self) -> bool:
        return self.survey.job.engine in ("auto", "z3")

    def _turns(self, number: int) -> str:
        return counted(number, self.survey.job.spec.turn_word)

    def _doubt(self, claim: Claim, *flags: Flag) -> str:
        """Why the search does not show that these flags are out of reach, or nothing if it does."""
        survey = self.survey
        if any(flag in survey.reached for flag in flags):
            return "It depends on how an open hole is settled."
        if Flag("unjudged", (claim.name,)) in survey.reached:
            return "In some position the claim cannot be worked out, as when it reads a missing card."
        if not survey.complete:
            return f"The search stopped at {survey.limit}."
        return (
            "Some plays run into an open hole, and the rules do not say how they go on."
            if survey.blocked
            else ""
        )

    def _witness(self, flag: Flag) -> Story | None:
        """A shortest play that raises the flag and owes nothing to an open hole."""
        if flag not in self.survey.reached:
            return None
        story = self.survey.story(flag)
        return self._strict_stories.get(flag) if story.passes_a_hole else story

    @cached_property
    def _strict_stories(self) -> dict[Flag, Story]:
        flags = {flag for flag in self.survey.reached if flag.kind in ("met", "broken")}
        with Survey(self.survey.job, replace(self.survey.purpose, strict=True), flags.__contains__) as strict:
            strict.run(lambda: flags <= strict.reached.keys())
            return {flag: strict.story(flag) for flag in flags & strict.reached.keys()}

    def _always(self, claim: Claim) -> Check:
        broken = Flag("broken", (claim.name,))
        if story := self._witness(broken):
            return self._verdict(claim, "refuted", "", story)
        doubt = self._doubt(claim, broken)
        searched = self._verdict(claim, "unknown" if doubt else "proved", doubt or "It holds on every play.")
        has_holes = any(flag.is_hole for flag in self.survey.reached)
        if not self._uses_z3 or has_holes or not (claim.by_induction or doubt):
            return searched
        try:
            proof = self._by_induction(claim, self.survey.complete)
        except LimitReached:
            proof = ""
        if not proof:
            missed = " Z3 found no proof by induction, so this is for these settings only." * (not doubt)
            return replace(searched, detail=searched.detail + missed)
        if broken in self.survey.reached or Flag("unjudged", (claim.name,)) in self.survey.reached:
            raise EngineFault(f"Z3 proves {claim.name}, and the search finds a play that breaks it")
        return replace(
            searched, verdict="proved", engines=tuple(dict.fromkeys([*searched.engines, "z3"])), detail=proof
        )

    def _by_induction(self, claim: Claim, no_holes_here: bool) -> str:
        """What Z3 proves, or nothing."""
        from ruleslawyer.smt.induction import prove

        job = self.survey.job
        if claim.for_every:
            try:
                general = job.varied(symbolic=claim.for_every)
                same = next(one for one in general.spec.claims if one.name == claim.name)
                program = general.lowered(Purpose(claims=(same,), strict=True, fold=True)).program
            except SpecError:
                pass  # the spec needs one of the parameters as a fixed number
            else:
                if prove(program, claim.name, job.budget, rule_out_holes=True).no_holes:
                    ranges = " and ".join(
                        f"{var.name} from {var.low:,} to {var.high:,}" for var in program.symbols
                    )
                    return f"By induction, for every {ranges}."
        holds = (
            self._is_inductive(claim) if no_holes_here else self._proof(claim, rule_out_holes=True).no_holes
        )
        return "By induction, for these settings." if holds else ""

    def _possible(self, claim: Claim) -> Check:
        met = Flag("met", (claim.name,))
        if story := self._witness(met):
            return self._verdict(claim, "proved", "", story)
        doubt = self._doubt(claim, met)
        return self._verdict(
            claim, "unknown" if doubt else "refuted", doubt or "No play at all brings it about."
        )

    def _can_force(self, claim: Claim) -> Check:
        check, job = self._possible(claim), self.survey.job
        program = job.lowered(replace(self.survey.purpose, fold=True)).program
        choices = (stmt for step in program.steps for stmt in walk(step.body) if isinstance(stmt, Choose))
        # With no chance and nobody against them, a team can follow any one play without looking.
        is_free = not claim.slips and not any(choice.picker is Picker.CHANCE for choice in choices)
        if len(claim.side) == job.spec.players and is_free:
            return self._with_z3s_plan(claim, replace(check, role="plan"))
        if check.verdict == "refuted":
            return check
        is_finite = isinstance(self.survey.shape, Finite | Longest)
        if check.verdict == "proved" and is_finite and not self._doubt(claim, Flag("broken", (claim.name,))):
            return self._verdict(claim, "proved", "Every play ends that way, whatever anyone does.")
        if job.engine in ("auto", "explore"):
            from ruleslawyer.analysis.best import can_force

            return can_force(job, claim)
        unsolved = "Some play ends that way, but only the explorer solves play against chance or opponents."
        return self._verdict(claim, "unknown", unsolved) if check.verdict == "proved" else check

    def _with_z3s_plan(self, claim: Claim, check: Check) -> Check:
        job, shape = self.survey.job, self.survey.shape
        if job.engine != "auto" or check.verdict == "unknown":
            return check
        from ruleslawyer.smt.search import find_play
        from ruleslawyer.smt.unrolling import MUCH_EFFORT, SOME_EFFORT

        lowered, met = job.lowered(Purpose(claims=(claim,), strict=True)), Flag("met", (claim.name,))
        if check.play:
            steps, effort = 1 + sum(move.step != "setup" for move in check.play.moves), MUCH_EFFORT // 20
        elif isinstance(shape, Longest) and all(step.is_turn for step in lowered.program.steps[1:]):
            steps, effort = 1 + shape.turns, SOME_EFFORT
        else:
            return check
        try:
            route = find_play(lowered.program, met, steps, job.budget, effort)
        except LimitReached:
            return check
        if (route is None) != (check.play is None):
            raise EngineFault(f"Z3 and the explorer disagree about {claim.name}")
        return replace(
            check, engines=(*check.engines, "z3"), play=tell(lowered, route, met).play if route else None
        )

    def _ends_within(self, claim: Claim) -> Check:
        survey, shape = self.survey, self.survey.shape
        if not isinstance(shape, Longest | Loop):
            return self._verdict(claim, "unknown", f"The search stopped at {survey.limit}.")
        if isinstance(shape, Loop):
            story, detail, holds = loop_story(survey, shape), "Play can repeat for ever.", False
        else:
            story, holds = survey.story_of(shape.route), claim.turns is None or shape.turns <= claim.turns
            bound = "" if claim.turns is None else f", and the claim allows {claim.turns}"
            detail = f"The longest game has {self._turns(shape.turns)}{bound}."
            if story.play.turns != shape.turns:
                raise EngineFault(
                    f"the longest game has {shape.turns} turns, and its play {story.play.turns}"
                )
        if holds and (doubt := self._doubt(claim)):
            return self._verdict(claim, "unknown", doubt)
        if not holds and story.passes_a_hole:
            return self._too_long_without_holes(claim)
        return replace(self._verdict(claim, "proved" if holds else "refuted", detail, story), role="longest")

    def _too_long_without_holes(self, claim: Claim) -> Check:
        """The play that the search happened to pick passes a hole, but another may not."""
        with Survey(self.survey.job, Purpose(claims=(claim,), strict=True), lambda _: False) as strict:
            strict.run()
            strict.find_shape()
            story, shape = None, strict.shape
            if isinstance(shape, Loop):
                story, detail = loop_story(strict, shape), "Play can repeat for ever."
            # The last turn may be the one that meets a hole, and a ruling could end the game before it.
            elif isinstance(shape, Longest) and claim.turns is not None and shape.turns > claim.turns:
                story = strict.story_of(shape.route)
                turns = shape.turns - story.passes_a_hole
                story = story if turns > claim.turns else None
                detail = f"A game can last {self._turns(turns)}, and the claim allows {claim.turns}."
        if not story:
            return self._verdict(claim, "unknown", "It depends on how an open hole is settled.")
        return replace(self._verdict(claim, "refuted", detail, story), role="longest")
