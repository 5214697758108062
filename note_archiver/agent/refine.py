"""One run of the agent on a draft, from consent to an honest account of how it went."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from note_archiver.agent.briefing import wishes
from note_archiver.agent.context import ToolContext
from note_archiver.agent.dialects import ModelFailure
from note_archiver.agent.endpoint import Endpoint, obtain_consent
from note_archiver.agent.loop import Agent, Limits, Totals
from note_archiver.agent.trace import Replay, Trace
from note_archiver.events import Confirm, Report, plural
from note_archiver.plan.model import Scope
from note_archiver.reasons.agent import ByModel


@dataclass(frozen=True)
class Outcome:
    totals: Totals
    trace: Path
    failure: str = ""


def refine(
    desk: ToolContext, scope: Scope, rejected: Mapping[str, str], state: Path, confirm: Confirm, report: Report
) -> Outcome:
    """Edits `desk.plan` in place. Whatever happens, it is left with verified edits only."""
    with ExitStack() as stack:
        if scope.replay:
            replay = Replay(scope.replay)
            endpoint, send = Endpoint(replay.model, "http://localhost", replay.api, replay.context), replay.send
        else:
            from note_archiver.agent.server import Server

            endpoint = Endpoint.of(desk.settings)
            send = stack.enter_context(closing(Server(endpoint))).send
        limits = Limits.of(desk, endpoint.context)
        limits = replace(limits, input_tokens=min(limits.input_tokens, scope.max_tokens or limits.input_tokens))
        if not scope.replay:
            obtain_consent(endpoint, state, limits.input_tokens, confirm)
        trace = Trace(state, report)
        agent, failure = Agent(desk, endpoint, send, limits, trace, report), ""
        try:
            agent.run(wishes(desk, scope.goal, rejected))
        except ModelFailure as error:
            kept = f", with the model's {plural(len(agent.editing.log), 'verified edit')}" if agent.editing.log else ""
            failure = f"{str(error).rstrip('.')}. This is the local plan{kept}."
            desk.plan.remarks.append(ByModel.FAILED(failure=failure))
    if agent.editing.accepted or agent.editing.log:
        desk.plan.model = endpoint.model
    return Outcome(agent.totals, trace.file, failure)
