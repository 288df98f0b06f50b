"""Joins payloads and the page's source files into one HTML file that needs nothing else."""

import base64
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template

from posr_dspy.analysis.clock import LONG_SILENCE
from posr_dspy.analysis.language import IGNORED, QUOTATION_WORDS
from posr_dspy.analysis.tally import Totals
from posr_dspy.analysis.wording import WORDING
from posr_dspy.core.files import writing
from posr_dspy.core.notebook import PALETTE
from posr_dspy.core.reference import Domain
from posr_dspy.report.payload import Payload, Worksheet

PAGE = Path(__file__).parent / "page"
SCRIPTS = "dom data timeline corrections transcript lesson charts phrases language overview main"
"""The files of `page/`, in the order in which they run. They share one scope."""


def write_report(
    payloads: Iterable[Payload],
    path: str | Path,
    *,
    domain: Domain = "lesson",
    method: str = "",
    failures: Mapping[str, str] | None = None,
    group_by: str | None = None,
    summary: bool = False,
) -> None:
    """Write the page, holding one transcript in memory at a time.

    `failures` gives the reason why each missing lesson failed. The page opens grouped by the tag
    `group_by`. A `summary` is for sharing: it leaves out all that was said, the speakers' names, those
    reasons and every other tag, since a tag may name a student.
    """
    path = Path(path)
    worksheets: dict[str, Worksheet] = {}
    lessons = []
    # Transcripts go last, so that the overview works while the browser is still reading them.
    with (
        writing(path) as page,
        tempfile.TemporaryFile("w+", encoding="ascii", dir=path.parent) as transcripts,
    ):
        for index, payload in enumerate(payloads):
            key = worksheets.setdefault(payload["worksheet"]["key"], payload["worksheet"])["key"]
            tags = {tag: value for tag, value in payload["tags"].items() if not summary or tag == group_by}
            own = {"name": payload["name"], "tags": tags, "worksheet": key}
            lessons.append(_json(own | payload["summary"]))
            if not summary:
                transcripts.write(
                    f'<script type="text/plain" id="t{index}">{payload["transcript"]}</script>\n'
                )
        run = {
            "wording": WORDING[domain]._asdict(),
            "method": method,
            "failures": [[name, "" if summary else reason] for name, reason in (failures or {}).items()],
            "groupBy": group_by,
            "summary": summary,
            "longSilence": LONG_SILENCE,
            "totals": Totals._fields,
            "palette": PALETTE,
            "ignored": sorted(IGNORED),
            "quotationWords": QUOTATION_WORDS,
            "worksheets": worksheets,
        }
        script = "\n".join(_source(f"{name}.js") for name in SCRIPTS.split())
        page.write(
            Template(_source("page.html")).substitute(
                style=_source("page.css"),
                script=script,
                script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
                run=_json(run),
                lessons=f"[{','.join(lessons)}]",
            )
        )
        transcripts.seek(0)
        shutil.copyfileobj(transcripts, page)


def _source(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _json(value: object) -> str:
    """With no `<`, nothing that a user wrote can end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
