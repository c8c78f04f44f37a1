"""A head or storage node goes through every sheet and the hand-over."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from planner.handover.options import PackOptionsForm
from planner.handover.pack import pack_of
from planner.quotes.pricing.data_sheet import highlights, verdict_summary
from tests.builds import machines

pytestmark = pytest.mark.usefixtures("starter")


def pack_for(document):
    return pack_of(machines.report_of(document), PackOptionsForm({}, cards=0).options())


def test_its_pack_is_a_plain_slurm_node():
    pack = pack_for(machines.workstation())
    files = {file.name: file.text for file in pack.files}
    scripts = ["slurm.conf", "job.sbatch", "salloc.sh"]
    assert list(files) == ["README.md", *scripts, "assembly.md", "layout.svg", "build.yaml"]
    assert pack.cloud_job is None
    # 95% of 256 GiB, and that shared among 64 threads.
    assert "NodeName=node01 CPUs=64 Sockets=1" in files["slurm.conf"]
    assert "RealMemory=249036 State" in files["slurm.conf"]
    assert "DefMemPerCPU=3891 " in files["slurm.conf"]
    for name in scripts:
        assert [word for word in ("gres", "gpu", "torchrun") if word in files[name].lower()] == []
    assert "train" not in files["README.md"].replace("Lab trainer", "")


def test_a_quote_calls_it_validated_and_lists_no_gpu():
    report = machines.report_of(machines.workstation())
    assert verdict_summary(report).startswith("Validated")
    assert [label for label, _text in highlights(report)][:2] == ["Processor", "CPU cores"]


def test_a_build_with_a_workload_still_needs_a_gpu():
    with pytest.raises(ValidationError, match="needs a GPU"):
        pack_for(machines.workstation(workload={"task": "inference"}))


@pytest.mark.parametrize(
    ("page", "says"),
    [
        ("builds:build", "This machine has no GPU"),
        ("sheets:parts-list", "7975WX"),
        ("sheets:facilities", "BTU"),
        ("handover:index", "no GPU checks and no cloud job"),
        ("advisor:rent", "Add a GPU"),
    ],
)
def test_each_page_opens(client, page, says):
    saved = machines.opened(client, machines.workstation())
    assert says in client.get(reverse(page, args=[saved.key])).text
