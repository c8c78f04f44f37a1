"""A part's photo. It is no fact, so records, exports and the history leave it out."""

from django.db import models

from catalog.models.part import Part


class PartPhoto(models.Model):
    part = models.OneToOneField(Part, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64)
    webp = models.BinaryField()

    def __str__(self) -> str:
        return self.digest
