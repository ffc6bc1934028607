"""The kernel's front door: one command on one case gives at most one event."""

from collections.abc import Callable
from typing import Any

from knowledge_work.kernel import commands, steering
from knowledge_work.kernel.arguments import parse
from knowledge_work.kernel.case import Case
from knowledge_work.kernel.given import Given, Outcome
from knowledge_work.kernel.lifecycle import status_after
from knowledge_work.kernel.progress import short_summary, summary
from knowledge_work.kernel.refusal import Refused
from knowledge_work.kernel.tools import capture, claim, compare, deliver, plan, task

_Tool = Callable[[Case, Any, Given], Outcome]
_EDITS: dict[type, _Tool] = {
    commands.Plan: plan.plan,
    commands.StepUpdate: plan.update_step,
    commands.Capture: capture.capture,
    commands.ClaimUpdate: claim.claim,
    commands.Compare: compare.compare,
}
_CLOSINGS: dict[type, _Tool] = {
    commands.ReviewRequest: deliver.review_case,
    commands.Deliver: deliver.deliver,
}


def command_for(tool: str, arguments: Any) -> commands.Command:
    if not isinstance(tool, str) or tool not in commands.TOOLS:
        raise Refused("not_found", f"There is no tool {tool!r:.80}. Use one of: {', '.join(commands.TOOLS)}.")
    return parse(commands.TOOLS[tool], arguments)


def start(current: Case | None, workspace: str, command: commands.Task, given: Given) -> Outcome:
    return _with_summary(task.start(current, workspace, command, given))


def decide(case: Case, command: commands.Command, given: Given) -> Outcome:
    if isinstance(command, commands.Task):
        return _steer_case(case, command, given)
    if type(command) in _EDITS:
        status_after(case, "edit")
    if isinstance(command, commands.Edit) and command.expected_revision not in (None, case.revision):
        message = f"expectedRevision: the case is now at revision {case.revision}. Read it, then try again."
        raise Refused("revision_conflict", message, {"revision": case.revision})
    outcome = (_EDITS | _CLOSINGS)[type(command)](case, command, given)
    return outcome.answering(changed=outcome.event is not None, task=short_summary(outcome.case))


def _steer_case(case: Case, command: commands.Task, given: Given) -> Outcome:
    if command.action == "get":
        return _with_summary(Outcome(case))
    if command.action == "amend":
        status_after(case, "edit")
        return _with_summary(task.amend(case, command, given))
    outcome = _with_summary(task.change_status(case, command, given))
    if command.action == "resume":
        return outcome.answering(**steering.resume_result(outcome.case, outcome.result))
    return outcome


def _with_summary(outcome: Outcome) -> Outcome:
    state = summary(outcome.case)
    following = {"stage": state["stage"], "nextAction": state.pop("nextAction")}
    return outcome.answering(task=state, next=following, changed=outcome.event is not None)


def takes_up(command: commands.Command, outcome: Outcome) -> bool:
    """Whether the case becomes the session's current one. Reads and repeats leave that as it is."""
    return outcome.event is not None or (
        isinstance(command, commands.Task) and command.action in ("start", "resume")
    )
