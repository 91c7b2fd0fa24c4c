"""Follows a saved play under the rules as they are now, as far as it fits."""

from dataclasses import dataclass

from ruleslawyer.analysis.playing.passages import CHANCE, Offer, Passage, Prompt, run_step
from ruleslawyer.analysis.playing.saved import GOES_ON, UNFINISHED, Saved, SavedChoice, SavedStep, sequel
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.analysis.playing.views import facts
from ruleslawyer.ir.program import Outcome, Position
from ruleslawyer.results import Citation


@dataclass(frozen=True)
class Misfit:
    reasons: tuple[str, ...]
    rules: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Followed:
    passages: list[Passage]
    misfit: Misfit | None  # in the last passage


def follow(stage: Stage, saved: Saved) -> Followed:
    passages, position, turns = [], stage.program.start(), 0
    for step in saved.steps:
        passage = _run(stage, position, turns, step)
        passages.append(passage)
        if misfit := _misfit(stage, step, passage):
            return Followed(passages, misfit)
        if passage.outcome is not Outcome.NEXT:
            break
        position, turns = passage.end, passage.move.turn
    return Followed(passages, None)


def _run(stage: Stage, position: Position, turns: int, step: SavedStep) -> Passage:
    choices = iter(step.choices)

    def answer(prompt: Prompt) -> int | None:
        choice = next(choices, None)
        picks = (offer.pick for offer in _meant(prompt, choice)) if choice else ()
        return next((pick for pick in picks if pick is not None), None)

    return run_step(stage, position, turns, answer)


def _meant(prompt: Prompt, choice: SavedChoice) -> list[Offer]:
    """By values if the sentence was reworded, and by the sentence if a field was renamed."""
    offers = prompt.offers() if prompt.by == choice.by else []
    alike = [offer for offer in offers if offer.values == choice.values]
    return (
        [offer for offer in alike if offer.words == choice.words]
        or alike
        or [
            offer
            for offer in offers
            if offer.words == choice.words and set(offer.values) != set(choice.values)
        ]
    )


def _misfit(stage: Stage, step: SavedStep, passage: Passage) -> Misfit | None:
    left = step.choices[len(passage.made) :]
    if passage.waiting and left:
        return _refusal(passage.waiting, left[0])
    if step.then == UNFINISHED and not left and not passage.hole:
        return None
    fired = tuple(stage.spec.rules[name].cite() for name in passage.fired)
    if prompt := passage.waiting:
        return Misfit((f"The rules now call for {asked(prompt)}, and the saved play has none.",), fired)
    if left and not passage.hole:
        return Misfit((f"The rules no longer call for this: {_told(left[0])}",), fired)
    reasons = []
    if (now := sequel(passage)) != step.then:
        reasons += [f"Saved: {GOES_ON if step.then == UNFINISHED else step.then}", f"Now: {now}"]
    for owner, values in facts(stage, passage.end).items() if not passage.hole else ():
        for name, value in values.items():
            if (was := step.position.get(owner, {}).get(name, value)) != value:
                reasons.append(f"{owner}, {name}: {was} in the saved play, and {value} now.")
    return Misfit(tuple(reasons), () if passage.hole else fired) if reasons else None


def _refusal(prompt: Prompt, choice: SavedChoice) -> Misfit:
    saved = f"Saved: {_told(choice)}"
    meant = _meant(prompt, choice)
    if meant and meant[0].barred_by:
        return Misfit((saved, "The rules now bar that."), meant[0].barred_by)
    if (prompt.by, prompt.name) != (choice.by, choice.of):
        return Misfit((saved, f"The rules now call for {asked(prompt)} here."))
    return Misfit(
        (saved, "That can no longer come up." if choice.by == CHANCE else "That is no longer an option.")
    )


def asked(prompt: Prompt) -> str:
    return prompt.name if prompt.by == CHANCE else f"{prompt.by}'s choice of {prompt.name}"


def _told(choice: SavedChoice) -> str:
    return f"{choice.of} gives {choice.words}." if choice.by == CHANCE else choice.words
