"""Why a job gave no answer."""

from http import HTTPStatus

from django.utils.translation import gettext_lazy as _


class JobRefused(Exception):
    """A job gave no result. Pages and the API answer with `status` and show `text`."""

    status = HTTPStatus.SERVICE_UNAVAILABLE
    text = _("The server is busy. Try again in a few seconds.")
    retry_after_s = 5

    def __str__(self) -> str:
        return str(self.text)


class ServerBusy(JobRefused):
    pass


class TooManyJobs(JobRefused):
    status = HTTPStatus.TOO_MANY_REQUESTS
    text = _("Your earlier requests are still being worked on. Wait for them, then try again.")


class TooSlow(JobRefused):
    text = _(
        "This took too long and was stopped, so there is no result. Try again when the server is "
        "less busy, or with fewer unlike parts."
    )


class WorkerDied(JobRefused):
    text = _("The process that was working on this stopped unexpectedly. Try again.")


class JobCancelled(JobRefused):
    """The visitor has closed the connection, or has changed what the job was about."""

    status = HTTPStatus.CONFLICT
    text = _("This was stopped, because its answer was no longer wanted.")
