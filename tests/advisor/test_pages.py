import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.html import strip_tags

from planner.advisor.abilities import abilities_of
from planner.advisor.model_config import read_model_config
from planner.builds.services import create_build
from planner.engine.build import Build, Item
from planner.quotes.models import Quote
from tests.advisor.test_model_config import LLAMA
from tests.engine.parts import a_gpu
from tests.markup import compact

pytestmark = pytest.mark.usefixtures("starter")

ADVISOR = "/advisor/"


def upload(content):
    return {"model": "config", "config": SimpleUploadedFile("config.json", content)}


def test_answers_become_an_address_without_the_hidden_fields_leftovers(client):
    answers = {"model": "phi-4", "budget": "$5,000", "outlet": "us-120-20", "task": "lora"}
    response = client.post(ADVISOR, answers | {"vram": "junk", "volts": "230", "shape": "{"})
    assert response.url == "/advisor/?model=phi-4&task=lora&budget=5000&outlet=us-120-20"


def test_an_uploaded_model_travels_into_the_builder_as_text(client):
    content = json.dumps(LLAMA | {"_name_or_path": "lab/<b>ours"}).encode()
    page = client.post(ADVISOR, upload(content) | {"gpus": 1}, follow=True)
    assert "<b>ours" not in page.text
    document = page.context["options"][0]["document"]
    builder = client.post(reverse("builds:open"), {"document": document}, follow=True)
    assert "&lt;b&gt;ours fits" in builder.text


def test_an_unreadable_upload_keeps_the_other_answers(client):
    page = client.post(ADVISOR, upload(b"<html>") | {"budget": "7,777"})
    assert list(page.context["form"].errors) == ["config"]
    assert "config.json: not valid JSON at line 1" in page.text
    assert 'value="7,777"' in page.text


def carried_shape(name):
    config = io.BytesIO(json.dumps(LLAMA | {"_name_or_path": name}).encode())
    return json.dumps(read_model_config(config, "config.json"))


def test_a_chosen_config_outlasts_an_error_in_another_answer(client):
    content = json.dumps(LLAMA | {"_name_or_path": "lab/newer"}).encode()
    earlier = {"shape": carried_shape("lab/older"), "budget": "plenty"}
    page = client.post(ADVISOR, upload(content) | earlier)
    assert list(page.context["form"].errors) == ["budget"]
    assert "Using newer." in page.text
    again = client.post(
        ADVISOR, {"model": "config", "shape": page.context["form"]["shape"].value()}
    )
    assert "newer" in again.url
    assert "older" not in again.url


@pytest.mark.parametrize("content", [b"<html>", b""], ids=["not-json", "empty"])
def test_a_refused_config_does_not_leave_the_previous_model_to_answer_for_it(client, content):
    page = client.post(ADVISOR, upload(content) | {"shape": carried_shape("lab/older")})
    assert list(page.context["form"].errors) == ["config"]
    assert not page.context["form"]["shape"].value()


@pytest.mark.parametrize("shape", ["[1]", '"ab"', '{"layers": {"a": []}}', "[[1, 2]]"])
def test_a_damaged_address_gets_a_message(client, shape):
    page = client.get(ADVISOR, {"model": "config", "shape": shape})
    assert list(page.context["form"].errors) == ["model"]


def test_each_way_out_leads_to_the_build_that_it_promised(client):
    page = client.get(ADVISOR, {"model": "qwen3-32b", "budget": "300", "gpus": 1})
    ways = page.context["advice"].blocked.ways_out
    assert (ways[0].kind, ways[-1].kind) == ("offload", "budget")
    for way, shown in zip(ways, page.context["ways_out"], strict=True):
        options = client.get(shown["address"]).context["advice"].options
        assert way.option.price in [option.price for option in options]


def test_only_sales_make_the_options_a_quote(client, sales):
    page = client.get(ADVISOR, {"model": "vision", "gpus": 1})
    assert "Make these a quote" not in page.text
    options = page.context["options"]
    data = {
        "label": [shown["option"].label for shown in options],
        "document": [shown["document"] for shown in options],
    }
    client.post(reverse("advisor:quote"), data)
    client.force_login(sales)
    assert "Make these a quote" in client.get(ADVISOR, {"model": "vision", "gpus": 1}).text
    client.post(reverse("advisor:quote"), {"label": "Broken", "document": "parts: [nothing]"})
    assert not Quote.objects.exists()
    draft = client.post(reverse("advisor:quote"), data, follow=True)
    assert Quote.objects.count() == 1
    assert all(label in draft.text for label in data["label"])


def test_owned_parts_are_suggested_with_their_count(client):
    response = client.get(reverse("advisor:parts"), {"owned": "2 x 3090 founders"})
    assert '<option value="2 x nvidia-rtx-3090-fe">' in response.text


def test_a_build_lists_the_models_that_it_can_run_and_tune(client, sales):
    document = {"name": "", "parts": [{"part": "nvidia-rtx-a6000", "count": 1}]}
    url = reverse("advisor:models-for", args=[create_build(document=document, owner=sales).key])
    assert client.get(url).status_code == 404
    client.force_login(sales)
    page = client.get(url)
    formats = {
        model.id: [can and can.fit.estimate.job.precision for can in tasks]
        for model, tasks in page.context["fitting"]
    }
    assert formats["llama-3.1-8b"] == ["bf16", "nf4", "bf16", None]
    assert formats["qwen3-32b"][0] == "q8_0"
    assert formats["llama-3.1-70b"] == ["q4_k_m", "nf4", None, None]
    assert "DeepSeek-R1" in page.context["too_large"]
    fragment = client.get(url, headers={"HX-Request": "true"}).text
    assert "Llama 3.1 70B" in fragment
    assert "<html" not in fragment


def test_a_rating_typed_into_the_address_is_shown_as_the_outlet(client):
    form = client.get(ADVISOR, {"volts": "120", "amps": "15"}).context["form"]
    assert (form["outlet"].value(), form.cleaned_data["volts"]) == ("other", 120)


def test_a_question_starts_from_the_visitors_outlet_unless_any_is_chosen(client):
    british = {"Accept-Language": "en-GB"}
    assert client.get(ADVISOR, headers=british).context["form"]["outlet"].value() == "uk-230-13"
    answers = {"model": "phi-4", "task": "inference"}
    assert client.post(ADVISOR, answers, headers=british).url.endswith("outlet=uk-230-13")
    address = client.post(ADVISOR, answers | {"outlet": ""}, headers=british).url
    assert client.get(address, headers=british).context["advice"].question.site is None


def test_another_rating_needs_its_figures(client):
    page = client.post(ADVISOR, {"model": "phi-4", "outlet": "other", "volts": "", "amps": ""})
    assert list(page.context["form"].errors) == ["volts"]


def test_the_answer_leads_with_the_recommendation_and_brings_its_plot(client):
    page = client.get(ADVISOR, {"model": "llama-3.1-8b", "tokens_per_s": "30"})
    assert [shown["option"].recommended for shown in page.context["options"]][:2] == [True, False]
    assert "It meets your target of 30 tokens/s" in page.text
    assert "Price against speed" in page.text
    assert dict(page.context["options"][0]["parts"])["Card price"].startswith("Used.")
    assert 'hx-trigger="load"' not in page.text


@pytest.mark.parametrize(("vram_gb", "expected"), [(36, "q8_0"), (29, "q6_k"), (26, "q5_k_m")])
def test_the_most_precise_format_that_fits_is_shown(vram_gb, expected):
    # 32.8 billion weights take 32.4, 25.1 and 21.7 GiB, and the cache and runtime about 3.
    abilities = abilities_of(Build(items=(Item(a_gpu(vram_gb=vram_gb)),)))
    inference = next(tasks[0] for model, tasks in abilities if model.id == "qwen3-32b")
    assert inference.fit.estimate.job.precision == expected


def test_the_published_format_is_kept_where_llama_cpp_has_room_for_it(client, sales):
    # The card offers about 30 GiB. 14.8 billion weights take 27.5, the cache 1.5 and vLLM 2.
    # llama.cpp takes 1.3, and keeps 1.5 GiB of embeddings in RAM.
    document = {"name": "", "parts": [{"part": "amd-radeon-pro-w7800-32gb", "count": 1}]}
    client.force_login(sales)
    key = create_build(document=document, owner=sales).key
    page = compact(strip_tags(client.get(reverse("advisor:models-for", args=[key])).text))
    assert "Qwen2.5 14B BF16 on 1 card with llama.cpp" in page
    assert "Llama 3.1 8B BF16 on 1 card needs" in page


def test_an_answer_with_its_plot_counts_as_one_search(client, settings):
    settings.VISITOR_LIMITS = {"search": 1}
    page = client.post(ADVISOR, {"model": "llama-3.1-8b", "gpus": 1}, follow=True)
    assert "Price against speed" in page.text
    assert client.get(page.redirect_chain[0][0]).status_code == 429


def test_a_context_is_typed_with_its_thousands_grouped(starter, rigplan):
    _status, sized, _errors = rigplan(
        "size", "--model", "llama-3.1-8b", "--context", "32,000", "--json"
    )
    assert '"context": 32000' in sized
