"""A build that the shop sells, with the choices that it allows."""

from django.db import models
from django.urls import reverse

from planner.builds.models import NAME_LENGTH
from planner.builds.services import slugs_in
from planner.products.choices import CHOICES_JSON, Choices

SLUG_LENGTH = 80


class ProductManager(models.Manager["Product"]):
    def get_queryset(self) -> "models.QuerySet[Product]":
        return super().get_queryset().defer("picture")


class Product(models.Model):
    slug = models.SlugField(max_length=SLUG_LENGTH, unique=True)
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    picture = models.BinaryField(default=b"")
    picture_digest = models.CharField(max_length=64, blank=True)
    document = models.JSONField()  # its own copy of the standard build
    stored_choices = models.JSONField(default=dict)
    published = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)

    objects = ProductManager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("products:product", args=[self.slug])

    @property
    def choices(self) -> Choices:
        return CHOICES_JSON.validate_python(self.stored_choices)

    @property
    def part_slugs(self) -> set[str]:
        return slugs_in(self.document) | {choice.part for choice in self.choices.parts}
