"""Connects what plugin.py has defined to the component's exports."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath

from componentize_py_types import Err
from explore_sdk import Judgement, Page, Script, Step
from explore_sdk.lens import LENSES
from explore_sdk.oracle import ORACLES
from explore_sdk.settings import BadSetting
from wit_world import exports
from wit_world.exports import lens, oracle
from wit_world.imports import history, host
from wit_world.imports.page import Observation

FOLDER = PurePath(import_module("plugin").__file__ or "").parent


@contextmanager
def traced() -> Iterator[None]:
    """An exception would otherwise be a trap that names no line of the plugin."""
    try:
        yield
    except Exception as error:
        frames = [(PurePath(it.f_code.co_filename), line) for it, line in traceback.walk_tb(error.__traceback__)]
        own = [f" at {file.relative_to(FOLDER)}:{line}" for file, line in frames if file.is_relative_to(FOLDER)]
        text = error.value if isinstance(error, Err) else f"{type(error).__name__}: {error}"
        host.report_panic(f"{text}{own[-1] if own else ''}")
        raise
    finally:
        sys.stdout.flush()


class Lens(exports.Lens):
    def describe(self) -> list[lens.LensInfo]:
        with traced():
            return [it.describe() for it in LENSES]

    def propose(self, id: str, page: Observation) -> list[lens.Probe]:
        with traced():
            return [probe.to_wit() for it in LENSES if it.id == id for probe in it().propose(Page(page))]

    def advance(self, id: str, follow_up: str, so_far: history.Step) -> lens.Next:
        with traced():
            return Script.run(Step(so_far), follow_up, next(it for it in LENSES if it.id == id)().script)


class Oracle(exports.Oracle):
    def describe(self) -> list[oracle.OracleInfo]:
        with traced():
            return [it.describe() for it in ORACLES]

    def judge(self, id: str, step: history.Step) -> oracle.Judgement:
        with traced():
            own = next(it for it in ORACLES if it.id == id)()
            own.judge(Step(step), judgement := Judgement(own.rules))
            return judgement.result

    def conclude(self, id: str) -> oracle.Judgement:
        with traced():
            own = next(it for it in ORACLES if it.id == id)()
            own.conclude(judgement := Judgement(own.rules))
            return judgement.result


class Settings(exports.Settings):
    def check(self, id: str) -> None:
        try:
            for it in (*LENSES, *ORACLES):
                if it.id == id:
                    it()
        except BadSetting as problem:
            raise Err(str(problem)) from None
