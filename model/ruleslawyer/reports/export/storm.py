"""A Markov model for Storm: in its own explicit format DRN, or in the PRISM language."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import gcd

from ruleslawyer.analysis.export.markov import Action, State
from ruleslawyer.analysis.export.names import Namer
from ruleslawyer.ir.program import Measure

# Our own two labels, then the words that Storm's readers of models and of properties keep for themselves.
_RESERVED = """
    done stopped init deadlock true false min max floor ceil round mod pow log func int bool double const
    global formula label module endmodule rewards endrewards endinit system endsystem dtmc ctmc mdp ctmdp
    ma pomdp pta smg player endplayer observables endobservables invariant endinvariant clock filter multi
    quantile A C E F G I P R S T U W X LRA MP Pmin Pmax Rmin Rmax
"""


@dataclass(frozen=True)
class Model:
    lines: list[str]
    states: int
    questions: list[tuple[str, str]]  # each property, and what it gives
    stops: bool


def storm_model(
    measures: tuple[Measure, ...], states: Iterator[State], *, is_prism: bool, chooses: bool
) -> Model:
    namer = Namer(_RESERVED.split())
    names = [namer.new(measure.name, "measure") for measure in measures]
    writer = (_Prism if is_prism else _Drn)(measures, names)
    labelled: dict[str, list[int]] = {"done": [], "stopped": []}
    labelled |= {name: [] for name, measure in zip(names, measures, strict=True) if measure.is_chance}
    count = 0
    for state in states:
        labels = ["done"] * state.is_over + ["stopped"] * state.is_stopped + [names[at] for at in state.holds]
        for label in labels:
            labelled[label].append(count)
        writer.add(count, state, labels)
        count += 1
    most = "max" * chooses
    questions = [(_property(name, one, most), one.name) for name, one in zip(names, measures, strict=True)]
    questions.append((f'P{most}=? [F "done"]', "the game ends"))
    questions.append((f'P{most}=? [F "stopped"]', "play meets an open hole, or the limit on turns"))
    lines = writer.finish("mdp" if chooses else "dtmc", count, labelled)
    return Model(lines, count, questions, bool(labelled["stopped"]))


def _property(name: str, measure: Measure, most: str) -> str:
    if measure.is_chance:
        return f'P{most}=? [F "{name}"]'
    # In an MDP, Storm sums rewards below 0 only up to a label.
    until = 'F ("done" | "stopped")' if most and measure.low < 0 else "C"
    return f'R{{"{name}"}}{most}=? [{until}]'


@lru_cache(100_000)
def _fraction(part: int, whole: int) -> str:
    shared = gcd(part, whole)
    return str(part // shared) if shared == whole else f"{part // shared}/{whole // shared}"


@lru_cache(100_000)
def _rewards(gains: tuple[int, ...], whole: int, scales: tuple[int, ...]) -> str:
    amounts = [_fraction(gain, whole * scale) for gain, scale in zip(gains, scales, strict=True)]
    return f" [{', '.join(amounts)}]" if amounts else ""


class _Drn:
    def __init__(self, measures: tuple[Measure, ...], names: list[str]) -> None:
        self._scales, self._names = tuple(measure.scale for measure in measures), names
        self._lines: list[str] = []
        self._choices = 0

    def add(self, number: int, state: State, labels: list[str]) -> None:
        lines = [" ".join(["state", str(number), *(labels if number else ["init"])])]
        for at, (whole, onward, gains) in enumerate(state.actions):
            lines.append(f"\taction {at}{_rewards(gains, whole, self._scales)}")
            lines += [f"\t\t{target} : {_fraction(part, whole)}" for target, part in onward]
        self._lines.append("\n".join(lines))
        self._choices += len(state.actions)

    def finish(self, kind: str, count: int, labelled: dict[str, list[int]]) -> list[str]:
        # Storm knows only the labels and rewards that occur, so they do in a state that nothing leads to.
        unused = [label for label, states in labelled.items() if not states]
        self.add(count, State((Action(1, ((0, 1),), self._scales),)), unused)
        head = [f"@type: {kind.upper()}", "@parameters", "", "@reward_models", " ".join(self._names)]
        head += ["@nr_states", str(len(self._lines)), "@nr_choices", str(self._choices), "@model"]
        return head + self._lines


class _Prism:
    """One command for each choice. Choice N of a state is the action aN, which its rewards refer to."""

    def __init__(self, measures: tuple[Measure, ...], names: list[str]) -> None:
        self._scales = [measure.scale for measure in measures]
        self._commands: list[str] = []
        self._rewards: dict[str, list[str]] = {name: [] for name in names}

    def add(self, number: int, state: State, labels: list[str]) -> None:
        for at, (whole, onward, gains) in enumerate(state.actions):
            guard = f"  [a{at}] s={number}"
            updates = " + ".join(f"{_fraction(part, whole)}:(s'={target})" for target, part in onward)
            self._commands.append(f"{guard} -> {updates};")
            for lines, gain, scale in zip(self._rewards.values(), gains, self._scales, strict=True):
                lines += [f"{guard} : {_fraction(gain, whole * scale)};"] if gain else ()

    def finish(self, kind: str, count: int, labelled: dict[str, list[int]]) -> list[str]:
        lines = [kind, "module game", f"  s : [0..{count - 1}] init 0;", *self._commands, "endmodule"]
        for label, states in labelled.items():
            lines.append(f'label "{label}" = {" | ".join(f"s={one}" for one in states) or "false"};')
        for name, rewards in self._rewards.items():
            lines += [f'rewards "{name}"', *(rewards or ["  [a0] s=0 : 0;"]), "endrewards"]
        return lines
