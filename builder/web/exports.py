"""What the Export menu downloads. The browser saves it, so the server writes no file but the wrapper."""

from __future__ import annotations

import io
import zipfile
from xml.etree.ElementTree import Element

from elog2xslt.backends import raw
from elog2xslt.backends.bundles import HOSTS, bundle
from elog2xslt.builder.editing.text import EditError
from elog2xslt.builder.web.samples import SamplePage
from elog2xslt.builder.web.workbench import Workbench
from elog2xslt.compiler import ir
from elog2xslt.runtime.fetch.sources import linked

_RECORD_FORMATS = {"json": "JSON", "jsonl": "JSON Lines", "csv": "CSV", "xml": "XML"}

CHOICES = (
    ("Records of the open pages", list(_RECORD_FORMATS.items())),
    ("Stylesheet", [("xsl", "XSLT 1.0")]),
    ("Bundle", [(host, host) for host in HOSTS]),
)


def export(bench: Workbench, what: str) -> tuple[str, bytes]:
    """A file's name and content."""
    from elog2xslt.runtime.output.formats import formatted

    scene, stem = bench.scene(), bench.file.path.stem
    if not scene.text.rules:
        raise EditError("The wrapper has no rules yet.")
    if what in _RECORD_FORMATS:
        return f"{stem}.{what}", formatted(scene.program, _records(bench), what)
    if what == "xsl":
        from elog2xslt.backends.xslt.stylesheet import portable_stylesheet

        return f"{stem}.xsl", portable_stylesheet(scene.program).text.encode()
    if what not in HOSTS:
        raise EditError(f"`{what}` cannot be exported.")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
        for name, content in bundle(scene.program, what).items():
            folder.writestr(f"{stem}-{what}/{name}", content)
    return f"{stem}-{what}.zip", archive.getvalue()


def _records(bench: Workbench) -> Element:
    """As a run would give them if the open pages were all that there is. Nothing is fetched."""
    program = bench.scene().program
    seen: set[SamplePage] = set()

    def instances(sample: SamplePage, entry: str) -> list[Element]:
        seen.add(sample)
        root = bench.scene(sample=sample, read_as=entry).evaluation.raw_tree()
        for parent in list(root.iter()):
            parent[:] = [each for child in parent for each in spliced(sample, child)]
        return list(root)

    def spliced(sample: SamplePage, child: Element) -> list[Element]:
        if child.tag != raw.LINK:
            return [child]
        entry = child.attrib[raw.ENTRY]
        target = bench.samples.find(linked(sample.document, child.attrib[raw.URL])) if raw.URL in child.attrib else None
        return instances(target, entry) if target and not (program.entries[entry].once and target in seen) else []

    top = Element(raw.ROOT)
    start = bench.scene(read_as=ir.START).entry
    for sample in bench.samples.open.values():
        documents = program.entries[bench.scene(sample=sample).entry].documents
        if sample not in seen and documents == program.entries[start].documents:
            top.extend(instances(sample, start))
    return top
