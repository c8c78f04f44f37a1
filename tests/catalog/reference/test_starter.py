from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.forms import model_to_dict
from django.urls import reverse

from catalog.reference.forms import CloudOfferForm, LanguageModelForm
from catalog.reference.models import CloudOffer, LanguageModel, StarterMark
from catalog.reference.records import cloud_records, model_record, model_records
from catalog.reference.starter import load_starter_reference
from planner.engine.workloads.model import LanguageModel as Shape

pytestmark = pytest.mark.usefixtures("starter")


def test_loading_again_keeps_edits_and_deletions_in_one_query(django_assert_num_queries):
    LanguageModel.objects.filter(slug="phi-4").update(name="Our Phi")
    CloudOffer.objects.filter(slug="aws-t4").delete()
    with django_assert_num_queries(1):
        load_starter_reference()
    assert model_record("phi-4")["name"] == "Our Phi"
    assert not CloudOffer.objects.filter(slug="aws-t4").exists()


def test_an_upgrade_adds_a_new_record_unless_its_id_is_taken():
    StarterMark.objects.filter(key__in=["models:phi-4", "models:qwen3-32b"]).delete()
    LanguageModel.objects.filter(slug="phi-4").delete()
    LanguageModel.objects.filter(slug="qwen3-32b").update(name="Ours")
    load_starter_reference()
    assert [model_record(slug)["name"] for slug in ("phi-4", "qwen3-32b")] == ["Phi-4", "Ours"]


def test_a_model_is_found_by_name_and_a_slip_gets_the_nearest_ids():
    assert model_record(" llama 3.1 70B ")["id"] == "llama-3.1-70b"
    with pytest.raises(ValidationError, match=r"Nearest: llama-3\.1-70b"):
        model_record("llama-31-70b")


def test_a_shape_that_is_written_out_is_validated():
    shape = {key: value for key, value in model_record("phi-4").items() if key != "id"}
    assert model_record(shape) == {"id": "", **shape}
    with pytest.raises(ValidationError, match="model: layer: unknown key"):
        model_record(shape | {"layer": 3})


def test_the_large_n1_machines_are_listed_only_with_four_gpus():
    counts = [offer["gpus"] for offer in cloud_records() if offer["instance"] == "n1-standard-64"]
    assert counts == [4]


@pytest.mark.parametrize(
    ("form", "slug", "change", "field"),
    [
        (LanguageModelForm, "phi-4", {"kv_heads": 80}, "kv_heads"),
        (LanguageModelForm, "phi-4", {"active_experts": 2}, "expert_params"),
        (LanguageModelForm, "mixtral-8x7b", {"total_params": 45_100_000_000}, "total_params"),
        (LanguageModelForm, "phi-4", {"mamba_layers": 8}, "state_values_per_layer"),
        (LanguageModelForm, "phi-4", {"expert_layers": 8}, "expert_params"),
        (LanguageModelForm, "gemma-4-31b", {"full_attention_layers": 11}, "layers"),
        (LanguageModelForm, "gemma-3-27b", {"sliding_window_layers": ""}, "sliding_window_layers"),
        (CloudOfferForm, "aws-t4", {"price_date": "2026-13"}, "price_date"),
        (CloudOfferForm, "aws-t4", {"price_date": "2262"}, "price_date"),
        (CloudOfferForm, "aws-t4", {"currency": "XXQ"}, "currency"),
        (CloudOfferForm, "aws-t4", {"price": "0"}, "price"),
    ],
)
def test_forms_catch_slips(form, slug, change, field):
    row = form._meta.model.objects.get(slug=slug)
    assert list(form(model_to_dict(row) | change, instance=row).errors) == [field]


def test_an_editor_changes_a_model_in_the_admin(client, editor):
    client.force_login(editor)
    row = LanguageModel.objects.get(slug="phi-4")
    data = {key: value for key, value in model_to_dict(row).items() if value is not None}
    url = reverse("admin:reference_languagemodel_change", args=[row.pk])
    assert set(client.get(url).context["adminform"].form.fields) == {*model_to_dict(row)} - {
        "id",
        "slug",
    }
    assert client.post(url, data | {"max_context": 32768}).status_code == 302
    assert model_record("phi-4")["max_context"] == 32768


def test_a_retired_model_leaves_the_lists_but_still_serves_its_builds(client, administrator):
    LanguageModel.objects.filter(slug="phi-4").update(retired=True)
    assert "phi-4" not in [record["id"] for record in model_records()]
    assert model_record("phi-4")["layers"] == 40
    client.force_login(administrator)
    row = LanguageModel.objects.get(slug="phi-4")
    url = reverse("admin:reference_languagemodel_delete", args=[row.pk])
    assert client.post(url, {"post": "yes"}).status_code == 403


def test_an_upgrade_corrects_the_starter_models_that_the_site_has_not_reshaped():
    migration = import_module("catalog.reference.migrations.0003_correct_starter_models")
    starter = {slug: model_record(slug) for slug in migration.CORRECTIONS}
    for slug, (_layers, active, values) in migration.CORRECTIONS.items():
        as_released = dict.fromkeys(values) | {"active_params": active}
        LanguageModel.objects.filter(slug=slug).update(**as_released)
    LanguageModel.objects.filter(slug="deepseek-r1").update(layers=30)
    migration.correct(apps, None)
    assert model_record("deepseek-r1")["expert_layers"] is None
    del starter["deepseek-r1"]
    assert {slug: model_record(slug) for slug in starter} == starter


def test_a_mixture_that_was_written_out_by_release_0_1_0_can_be_offloaded():
    keys = (
        "name total_params active_params embedding_params layers hidden_size attention_heads "
        "kv_heads head_dim intermediate_size vocab_size max_context active_experts expert_params"
    )
    record = model_record("mixtral-8x7b")
    model = Shape(**model_record({key: record[key] for key in keys.split()}))
    assert (model.offloadable_layers, model.expert_share) == (32, pytest.approx(2 / 8))
    assert Shape(**model_record(model.shape)) == model
