"""The classes that OpenSpiel calls, and the parameters from which it makes a game again."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.playing.stage import Stage, is_order
from ruleslawyer.analysis.playing.views import facts
from ruleslawyer.errors import BadInput
from ruleslawyer.ir.program import Outcome, Picker, Say
from ruleslawyer.openspiel import memory, tensors
from ruleslawyer.openspiel.resampling import resampled
from ruleslawyer.openspiel.scoring import scoring
from ruleslawyer.openspiel.tree import OVER, Node, Tree
from ruleslawyer.results import Finding

_DEFAULTS: dict[str, str | int | bool] = {
    "game": "", "players": 0, "settings": "", "without": "", "as_printed": False, "turns": -1,
    "max_game_length": 10_000, "returns": "auto",
}  # fmt: skip


class OpenHoleWarning(UserWarning):
    """Play reached a position for which the rules give no outcome, and was scored as 0 for everyone."""


def load_game(
    game: str | os.PathLike[str],
    *,
    players: int | None = None,
    settings: Mapping[str, int | str] = {},
    without: Sequence[str] = (),
    as_printed: bool = False,
    turns: int | None = None,
    max_game_length: int = 10_000,
    returns: str = "auto",
) -> SpecGame:
    """A pyspiel.Game for a bundled game or the path of a spec."""
    for name, value, least in (("players", players, 1), ("turns", turns, 0)):
        if value is not None and value < least:
            raise BadInput(f"{name} must be {least} or more, not {value}")
    params = {
        "game": _as_text(os.fspath(game)),
        "players": players or 0,
        "settings": ";".join(f"{quote(name)}:{quote(str(value))}" for name, value in settings.items()),
        "without": ";".join(map(quote, [without] if isinstance(without, str) else without)),
        "as_printed": bool(as_printed),
        "turns": -1 if turns is None else turns,
        "max_game_length": max_game_length,
        "returns": returns,
    }
    return SpecGame(params)


def _as_text(name: str) -> str:
    """OpenSpiel writes parameters as name(key=value,...), and would not take 2048 or true for text."""
    quoted = quote(name)
    is_ambiguous = re.fullmatch(r"[-\d.]+|[Tt]rue|[Ff]alse", quoted)
    return f"%{ord(quoted[0]):02X}{quoted[1:]}" if is_ambiguous else quoted


def _tree(params: dict[str, Any]) -> Tree:
    if not params["game"]:
        raise BadInput("say which game, as in ruleslawyer(game=kuhn-poker)")
    if not 0 < params["max_game_length"] <= 10**9:
        raise BadInput(f"max_game_length must be from 1 to 1,000,000,000, not {params['max_game_length']}")
    settings = (one.partition(":") for one in params["settings"].split(";") if one)
    options = Options(
        players=params["players"] or None,
        settings={unquote(name): unquote(value) for name, _, value in settings},
        without=[unquote(name) for name in params["without"].split(";") if name],
        as_printed=params["as_printed"],
        turns=None if params["turns"] == -1 else params["turns"],
    )
    job = Job.of(catalogue.find(unquote(params["game"])), options)
    return Tree(Stage(job, "random"), params["max_game_length"])


def _game_type(
    title: str, players: Sequence[int], utility: str, *, has_chance: bool, has_secrets: bool
) -> pyspiel.GameType:
    kind = pyspiel.GameType
    return kind(
        short_name="ruleslawyer",
        long_name=title,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else kind.ChanceMode.DETERMINISTIC,
        information=kind.Information.IMPERFECT_INFORMATION
        if has_secrets
        else kind.Information.PERFECT_INFORMATION,
        utility=getattr(kind.Utility, utility),
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=max(players),
        min_num_players=min(players),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
        default_loadable=False,
    )


class SpecGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any]) -> None:
        params = _DEFAULTS | params
        self.tree = tree = _tree(params)
        self.scoring = scoring(tree, params["returns"])
        spec, utility = tree.stage.spec, self.scoring.utility
        outcomes = [len(stmt.weights) for stmt in tree.choices if stmt.picker is not Picker.PLAYER]
        has_secrets = (
            any(made.hidden or made.unseen or is_order(made) for made in tree.stage.fields.values())
            or any(menu.kind == "joint" for menu in tree.menus)
            or any(isinstance(stmt, Say) and stmt.seen_by for stmt in tree.statements)
        )
        info = pyspiel.GameInfo(
            num_distinct_actions=max(1, tree.actions),
            max_chance_outcomes=max(outcomes, default=0),
            num_players=spec.players,
            min_utility=self.scoring.low,
            max_utility=self.scoring.high,
            utility_sum=0.0 if utility == "ZERO_SUM" else None,
            max_game_length=tree.most_actions,
        )
        kind = _game_type(
            spec.title, spec.player_counts, utility, has_chance=bool(outcomes), has_secrets=has_secrets
        )
        super().__init__(kind, info, params)

    def new_initial_state(self) -> SpecState:
        return SpecState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        """There is only one seat's view, with or without recall."""
        seen = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not seen.public_info or seen.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return Observer(self.tree.root, recalls=seen.perfect_recall)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return SpecGame, (self.get_parameters(),)


class SpecState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpecGame) -> None:
        super().__init__(game)
        self._node: Node | None = game.tree.root

    @property
    def node(self) -> Node:
        if not self._node:
            self._node = reduce(Node.child, self.history(), self.get_game().tree.root)
        return self._node

    @property
    def hole(self) -> Finding | None:
        """The open hole at which play has stopped."""
        node = self.node
        is_stopped = node.exit and node.exit.outcome is Outcome.STOP
        return node.tree.passage(node.start, node.picks, None).hole if is_stopped else None

    @property
    def is_cut_off(self) -> bool:
        return not self.node.choice and not self.node.exit

    def current_player(self) -> int:
        return self.node.player

    def is_terminal(self) -> bool:
        return self.node.player == OVER

    def _legal_actions(self, player: int) -> list[int]:
        node = self.node
        return list(node.choice.picks) if node.choice and player == node.player else []

    def chance_outcomes(self) -> list[tuple[int, float]]:
        choice = self.node.choice
        return list(zip(choice.picks, choice.chances, strict=True)) if choice and choice.player < 0 else []

    def _apply_action(self, action: int) -> None:
        self._node = self.node.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        labels = self.node.labels if player == self.node.player else {}
        return labels.get(action) or f"action {action}"

    def returns(self) -> list[float]:
        node = self.node
        if node.exit and node.exit.outcome is Outcome.END:
            return list(map(float, self.get_game().scoring.returns(node.exit)))
        if hole := self.hole:
            warnings.warn(
                f"play stops at the open hole {hole.id}, and counts 0", OpenHoleWarning, stacklevel=2
            )
        return [0.0] * node.tree.stage.program.players

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> SpecState:
        state: SpecState = self.get_game().new_initial_state()
        for node in resampled(self.node, player_id, probability_sampler).line()[1:]:
            state.apply_action(node.action)
        return state

    def __str__(self) -> str:
        """Hides nothing."""
        node = self.node
        passage = node.tree.passage(node.start, node.picks, None)
        position = node.start if self.is_cut_off and not node.picks else passage.end
        made = (f"{prompt.by}: {prompt.offer(pick).words}" for prompt, pick in passage.made)
        last = "Play is cut off." if self.is_cut_off else passage.hole.id if passage.hole else passage.ending
        step = [f"[{passage.move.step}]", *made] if node.choice else [last]
        return "\n".join([*memory.table_lines(facts(node.tree.stage, position)), *step])


class Observer:
    def __init__(self, root: Node, *, recalls: bool) -> None:
        self._recalls = recalls
        sizes = {} if recalls else {name: len(numbers) for name, numbers in tensors.pieces(root, 0)}
        self.tensor = None if recalls else np.zeros(sum(sizes.values()), np.float32)
        views = () if self.tensor is None else np.split(self.tensor, np.cumsum([*sizes.values()])[:-1])
        self.dict = dict(zip(sizes, views, strict=True))

    def set_from(self, state: SpecState, player: int) -> None:
        for name, numbers in () if self._recalls else tensors.pieces(state.node, player):
            self.dict[name][:] = numbers

    def string_from(self, state: SpecState, player: int) -> str:
        return "\n".join((memory.recalled if self._recalls else memory.observed)(state.node, player))


pyspiel.register_game(
    _game_type("A ruleslawyer spec", (1, 16), "GENERAL_SUM", has_chance=True, has_secrets=True), SpecGame
)
