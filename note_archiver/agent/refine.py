"""One run of the agent on a draft, from consent to an honest account of how it went."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from note_archiver.agent.briefing import user_instructions
from note_archiver.agent.context import ToolContext
from note_archiver.agent.dialects import ModelFailure
from note_archiver.agent.endpoint import Endpoint, obtain_consent
from note_archiver.agent.loop import Agent, Limits, Totals
from note_archiver.agent.trace import Replay, Trace
from note_archiver.events import Confirm, Report
from note_archiver.plan.model import Scope
from note_archiver.reasons import Reason
from note_archiver.reasons.agent import ByModel


@dataclass(frozen=True)
class Outcome:
    totals: Totals
    trace: Path
    failure: str = ""


def refine(
    context: ToolContext, scope: Scope, rejected: Mapping[str, str], state: Path, confirm: Confirm, report: Report
) -> Outcome:
    """Edits `context.plan` in place. Whatever happens, it is left with verified edits only."""
    failure = ""
    with ExitStack() as stack:
        if scope.replay:
            replay = Replay(scope.replay)
            endpoint = Endpoint(replay.model, "http://localhost", replay.api, replay.context)
            send = replay.send
        else:
            from note_archiver.agent.server import Server

            endpoint = Endpoint.of(context.settings)
            send = stack.enter_context(closing(Server(endpoint))).send
        limits = Limits.of(context, endpoint.context)
        if scope.max_tokens:
            limits = replace(limits, input_tokens=min(limits.input_tokens, scope.max_tokens))
        if not scope.replay:
            obtain_consent(endpoint, state, limits.input_tokens, confirm)
        trace = Trace(state, report)
        agent = Agent(context, endpoint, send, limits, trace, report)
        try:
            agent.run(partial(user_instructions, context, scope.goal, rejected))
        except ModelFailure as error:
            reason = _failure(error, len(agent.editing.log))
            context.plan.remarks.append(reason)
            failure = str(reason)
    if agent.editing.accepted or agent.editing.log:
        context.plan.model = endpoint.model
    return Outcome(agent.totals, trace.file, failure)


def _failure(error: ModelFailure, edits: int) -> Reason:
    failure = str(error).rstrip(".")
    if edits == 0:
        return ByModel.FAILED(failure=failure)
    if edits == 1:
        return ByModel.FAILED_AFTER_EDIT(failure=failure)
    return ByModel.FAILED_AFTER_EDITS(failure=failure, edits=edits)
