"""What reading, drawing and handing over a four-GPU build cost, beside the engine's check alone.

Target: reading, adapting and drawing together stay a small part of a builder edit's 100 ms, and a
refusal at a size limit takes under 2 s.
"""

from contextlib import suppress

from tests.benchmarks.harness import show, start_site, timings_ms


def main():
    start_site()
    from django.core.exceptions import ValidationError

    from planner.builds import adapter, buildfile
    from planner.builds.drawing import drawing_svg
    from planner.engine.check import check
    from planner.handover import smi
    from planner.handover.options import PackOptions
    from planner.handover.pack import pack_of
    from tests.builds import machines

    def refused(read, content):
        with suppress(ValidationError):
            read(content, "file")
            raise AssertionError("the file was accepted")

    document = machines.blowers()
    text, report = buildfile.dump(document), machines.report_of(document)
    long_list = "parts: [" + "a," * (buildfile.MAX_BUILD_FILE_BYTES // 2 - 8) + "]"
    crowded = (
        b"<nvidia_smi_log>" + b"<a/>" * (smi.MAX_REPORT_BYTES // 4 - 16) + b"</nvidia_smi_log>"
    )
    show("baseline: the engine's check", timings_ms(lambda: check(report.build, growth=False)))
    show("read the build file", timings_ms(lambda: buildfile.read(text)))
    show("look up its parts, warm", timings_ms(lambda: adapter.to_build(document)))
    show("draw it", timings_ms(lambda: drawing_svg(report, interactive=True)))
    show("zip its hand-over pack", timings_ms(lambda: pack_of(report, PackOptions()).zipped(), 20))
    show("refuse a 256 KB list of parts", timings_ms(lambda: refused(buildfile.read, long_list), 3))
    show(
        "refuse 8 MB of XML elements", timings_ms(lambda: refused(smi.read_smi_report, crowded), 3)
    )


if __name__ == "__main__":
    main()
