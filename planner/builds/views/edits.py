"""One view for every edit: a GET shows its dialog, and a POST applies it."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseNotAllowed
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from planner import workers
from planner.accounts.limits import limited
from planner.builds import services
from planner.builds.access import editable_build_or_404, read_again_or_404
from planner.builds.checking import is_large
from planner.builds.editing import buttons, options, settings, waivers
from planner.builds.editing.base import VersionedForm, error_messages
from planner.builds.editing.facts import answer, correct, describe
from planner.builds.models import SavedBuild
from planner.builds.views.responses import needs_catalog, render_builder, render_dialog
from planner.common.htmx import HtmxRequest

EDITS: dict[str, type[VersionedForm]] = {
    "pick": buttons.Pick,
    "more": buttons.More,
    "fewer": buttons.Fewer,
    "remove": buttons.Remove,
    "split": options.Split,
    "move": buttons.MoveCard,
    "apply": buttons.Apply,
    "undo": buttons.Undo,
    "redo": buttons.Redo,
    "prune": buttons.Prune,
    "options": options.LineOptions,
    "describe": describe.Describe,
    "answer": answer.Answer,
    "facts": correct.CorrectFacts,
    "reset-facts": correct.ResetFacts,
    "rename": settings.Rename,
    "site": settings.SiteSettings,
    "workload": settings.WorkloadSettings,
    "waive": waivers.Waive,
    "unwaive": waivers.Unwaive,
}


@dataclass(frozen=True)
class EditResult:
    """An edit that was `done`, or had `problems`, and the build as it then stood."""

    saved: SavedBuild
    done: str = ""
    problems: list[str] | None = None


@require_http_methods(["GET", "HEAD", "POST"])
@limited("edit")
@needs_catalog
def edit(request: HtmxRequest, key: str, action: str) -> HttpResponse:
    saved = editable_build_or_404(request, key)
    if action not in EDITS:
        raise Http404
    posted = request.POST.dict() if request.method == "POST" else None
    if posted is None and not EDITS[action].dialog:
        return HttpResponseNotAllowed(["POST"])
    result = workers.respond(request, is_large(saved.document), _attempt, saved, action, posted)
    if isinstance(result, HttpResponse):
        return result
    if not result.problems:
        services.prolong_visit(request)
    return render_builder(request, result.saved, done=result.done, problems=result.problems)


def _attempt(
    request: HtmxRequest, saved: SavedBuild, action: str, posted: dict[str, Any] | None
) -> EditResult | HttpResponse:
    """Gives the dialog, if that is to be shown or to stay open."""
    try:
        form = EDITS[action](saved, {**request.GET.dict(), **(posted or {})}, posted)
    except ValidationError as error:
        return EditResult(saved, problems=error.messages)
    if form.is_valid():
        try:
            return EditResult(saved, done=form.save())
        except services.StaleBuild as error:
            if form.lost_a_race_with_itself():
                return _attempt(request, read_again_or_404(saved), action, posted)
            return _refuse(request, form, error)
        except ValidationError as error:
            form.add_error(None, error)
    if form.dialog and not form.has_error("version"):
        return render_dialog(request, saved, form.dialog, {"form": form})
    return EditResult(saved, problems=error_messages(form))


def _refuse(
    request: HtmxRequest, form: VersionedForm, error: ValidationError
) -> EditResult | HttpResponse:
    """Show the latest build. What was typed is kept, so that saving again is a choice."""
    saved = read_again_or_404(form.saved)
    if not form.dialog:
        return EditResult(saved, problems=error.messages)
    form.data = {**form.data, "version": saved.version}
    form.add_error(None, error)
    response = render_dialog(request, saved, form.dialog, {"form": form})
    return trigger_client_event(response, "builder-stale")
