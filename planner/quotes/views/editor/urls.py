"""The editor's buttons, under `/quotes/ID/draft/`."""

from django.urls import path

from planner.quotes.views.editor import actions

app_name = "draft"
urlpatterns = [
    path("undo/", actions.undo, name="undo"),
    path("reprice/", actions.reprice, name="reprice"),
    path("preview/", actions.preview, name="preview"),
    path("review/", actions.review, name="review"),
    path("copy/", actions.copy_quote, name="copy-quote"),
    path("discard/", actions.discard, name="discard"),
    path("clashes/<slug:name>/mine/<slug:digest>/", actions.use_mine, name="use-mine"),
    path("clashes/<slug:name>/theirs/", actions.keep_theirs, name="keep-theirs"),
    path("options/add/", actions.add_option, name="add-option"),
    path("options/<slug:option_id>/copy/", actions.copy_option, name="copy-option"),
    path("options/<slug:option_id>/remove/", actions.remove_option, name="remove-option"),
    path("options/<slug:option_id>/earlier/", actions.move_option, name="move-option"),
    path("options/<slug:option_id>/outlet/", actions.share_outlet, name="share-outlet"),
    path("options/<slug:option_id>/build/", actions.edit_build, name="edit-build"),
    path("options/<slug:option_id>/lines/", actions.show_lines, name="show-lines"),
    path("lines/add/", actions.add_line, name="add-line"),
    path("lines/<slug:option_id>/<slug:line_id>/remove/", actions.remove_line, name="remove-line"),
    path("services/<int:service_id>/add/", actions.add_service, name="add-service"),
]
