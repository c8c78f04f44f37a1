"""Mail about quotes. It is stored before it is sent, so that a failure loses nothing."""

from django.db import models
from django.utils import timezone

from planner.quotes.models.quotes import Quote


class Mail(models.Model):
    quote = models.ForeignKey(Quote, null=True, on_delete=models.PROTECT, related_name="mails")
    # The quote itself, with its PDF. Otherwise it is news for sales, and `to` is filled in as it
    # is sent.
    for_customer = models.BooleanField(default=False)
    to = models.JSONField(default=list)
    reply_to = models.EmailField(blank=True)
    subject = models.TextField()
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(sent_at=None), name="unsent_mail")
        ]

    def __str__(self) -> str:
        return self.subject
