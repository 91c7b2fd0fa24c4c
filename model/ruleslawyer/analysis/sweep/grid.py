"""Turns each combination of values into a task. A name or value that no point can use is refused."""

from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any, cast

from ruleslawyer.analysis.asking import checked_chance
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.sweep.points import Playing, Point, Task, one_line
from ruleslawyer.analysis.verdicts import blank_report
from ruleslawyer.errors import BadInput, SpecError, suggestion
from ruleslawyer.lowering.declarations import policy_name
from ruleslawyer.lowering.spec import plain_name

Values = dict[str, int | str]

_PLAYING = asdict(Playing())


@dataclass(frozen=True)
class Grid:
    """A setting of the spec comes before an erratum or an option of the same name."""

    base: Job
    playing: Playing

    def tasks(self, typed: dict[str, list[int | str]]) -> tuple[dict[str, tuple[int | str, ...]], list[Task]]:
        """The values as the spec spells them, and a task for each point. The last name changes fastest."""
        axes = {}
        for name, values in typed.items():
            self._check_name(name)
            axes[name] = tuple(dict.fromkeys(self._spelt(name, value) for value in values))
        points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        tasks, refusals = zip(*map(self._task, points), strict=True)
        for name, spelt in axes.items():
            for value in spelt:
                own = [why for point, why in zip(points, refusals, strict=True) if point[name] == value]
                if all(why and not isinstance(why, SpecError) for why in own):
                    raise own[0]
        return axes, list(tasks)

    @property
    def _errata(self) -> dict[str, bool]:
        return {plain_name(rule.name): rule.in_force for rule in self.base.spec.errata}

    def _check_name(self, name: str) -> None:
        spec, options = self.base.spec, self.base.options
        if name in spec.settings:
            is_fixed = name in map(plain_name, spec.choices.settings)
        elif name == "players":
            is_fixed = options.get("players") is not None
        elif name in self._errata:
            is_fixed = name in map(plain_name, spec.choices.without)
        elif name in _PLAYING:
            is_fixed = getattr(self.playing, name) != _PLAYING[name]
        else:
            known = ["players", *spec.settings, *self._errata, *_PLAYING]
            hint = suggestion(name, known) or f"It has: {', '.join(dict.fromkeys(known))}."
            raise BadInput(f"{spec.title} has no '{name}' to vary. {hint}")
        if is_fixed:
            raise BadInput(f"{name} is both set and varied")

    def _spelt(self, name: str, value: int | str) -> int | str:
        word = plain_name(str(value))
        if setting := self.base.spec.settings.get(name):
            return {plain_name(known): known for known in setting.values}.get(word, value)
        if name in self._errata and name != "players":
            if word not in ("on", "off"):
                raise BadInput(f"the erratum {name} is on or off, not '{value}'")
            return word
        if name == "policy":
            return "+".join(map(policy_name, str(value).replace("+", ",").split(",")))
        if name == "slip_chance":
            return str(checked_chance(str(value)))
        if not isinstance(value, int):
            raise BadInput(f"{name} must be a whole number, not '{value}'")
        return value

    def _task(self, values: Values) -> tuple[Task, BadInput | None]:
        spec, files = self.base.spec, self.base.files
        settings = {name: value for name, value in values.items() if name in spec.settings}
        others = {name: value for name, value in values.items() if name not in settings}
        players = int(others.pop("players", spec.players))
        errata = self._errata | {name: others.pop(name) == "on" for name in self._errata if name in others}
        if "policy" in others:
            others["policy"] = str(others["policy"]).replace("+", ",")
        options: Options = {
            "players": players,
            "settings": {
                name: str(value) for name, value in (dict(spec.choices.settings) | settings).items()
            },
            "without": [name for name, is_on in errata.items() if not is_on],
            "engine": self.base.engine,
            "symmetry": self.base.options.get("symmetry", True),
            "turns": self.base.options.get("turns"),
        }
        playing = replace(self.playing, **cast(dict[str, Any], others))
        if "slip_chance" in others and playing.policy is None and playing.samples is None:
            playing = replace(playing, policy="best")  # also at 0, where `verify odds` would play at random
        sources = tuple((one.name, "\n".join(one.lines)) for one in (files.spec, files.claims) if one)
        left_out = tuple(rule.name for rule in spec.errata if not errata[plain_name(rule.name)])
        blank = Point(values, players, blank_report(self.base, "odds").settings | settings, left_out)
        refusal = None
        try:
            job = Job.of(files, options)
            # One setting's default may depend on another.
            blank = replace(blank, settings=blank_report(job, "odds").settings)
            blank = replace(blank, policy=playing.asked(job).policy)
        except BadInput as error:
            blank, refusal = blank.failed("error", one_line(error)), error
        return Task(files.name, sources, options, playing, blank), refusal
