// The transcript in segments, with the controls that correct them.

const DOUBTFUL = 70;
// Past these sizes, a menu is filled only when it is used, and a segment is laid out only when it is in view.
const LONG_LIST = 60;
const LONG_TRANSCRIPT = 1500;

/** For each line, whether the method gave its link less than a DOUBTFUL per cent chance. */
function doubtfulLines(lesson, lines) {
  return lesson.segments.flatMap(({ start, confidence }, i) =>
    Array.from({ length: endOf(lesson, i) - start }, (_, n) =>
      // A segment that the reader made has no confidence, and is not in doubt.
      confidence != null && (lines?.confidence?.[start + n] ?? confidence) < DOUBTFUL,
    ),
  );
}

/** A line's element, with the segments around it laid out, so that it will not move once it is in view. */
function lineElement(line) {
  const row = document.getElementById(`line-${line + 1}`);
  let section = row?.parentElement;
  for (let lines = 0; section && lines < 100; section = section.previousElementSibling) {
    section.style.contentVisibility = "visible";
    if (section !== row.parentElement) lines += section.childElementCount;
  }
  return row;
}

/** `apply(edit, line)` is given only while correcting. `onLine` hears which line has the focus. */
function transcriptView(lesson, lines, onLine, apply) {
  const doubtful = doubtfulLines(lesson, lines);
  const silenceAfter = totalsFrom(lines.tally).silence;
  const speakerOf = (line) => lines.speaker[line] ?? lines.role[line] ?? "";

  function lineRow(line, opens) {
    const row = h(
      "div.line",
      { id: `line-${line + 1}`, "data-line": line, tabindex: -1, onfocus: () => select(row, line) },
      h("span.when", lines.start[line] == null ? String(line + 1) : clock(lines.start[line] * 1000)),
      h("span.who", { title: speakerOf(line) }, (opens || speakerOf(line) !== speakerOf(line - 1)) && speakerOf(line)),
      h("span.said", { dir: "auto" }, lines.text[line]),
      doubtful[line] && h("span.doubt", { role: "img", "aria-label": "doubtful", title: "This line's link is doubtful" }, "?"),
    );
    row.classList.toggle("student", lines.role[line] === "student");
    const quiet = silenceAfter[line];
    return [row, quiet > 0 && h("p.pause.silence", `${wording.silence}, ${duration(quiet)}`)];
  }

  const tools = h("div.tools");
  function select(row, line) {
    onLine(line);
    if (!apply) return;
    const i = segmentAt(lesson, line);
    const inside = line > lesson.segments[i].start;
    const tool = (text, edit, possible) => possible && h("button", { onclick: () => apply(edit, line) }, text);
    fill(
      tools,
      tool("Start segment here", EDITS.startHere, inside && i > 0),
      tool("End segment here", EDITS.endHere, line + 1 < endOf(lesson, i) && i + 1 < lesson.segments.length),
      tool("Split here", EDITS.splitHere, inside),
    );
    row.append(tools);
  }

  const choices = [...rowsOf(lesson).keys()].filter((link) => link !== SILENCE).map((link) => {
    const text = lesson.worksheet.texts.get(link);
    return [link, titleOf(link) + (text ? `: ${text.slice(0, 45)}` : "")];
  });
  function linkMenu(start, link, i) {
    const onchange = ({ target }) => apply(EDITS.relink(target.value), start, target.id);
    const attributes = { id: `link-${start + 1}`, "aria-label": `Link of segment ${i + 1}`, onchange };
    if (choices.length <= LONG_LIST) return menu(attributes, choices, link);
    const onfocus = ({ target }) => fill(target, [...menu({}, choices, link).options]).value = link;
    return menu({ ...attributes, onfocus }, choices.filter(([choice]) => choice === link), link);
  }

  function heading({ start, link, totals, confidence }, i) {
    const { worksheet } = lesson;
    return h(
      "header",
      chip(link, worksheet),
      apply ? linkMenu(start, link, i) : h("h3", titleOf(link)),
      h("span.quiet", lesson.timed ? (totals.estimated ? "≈ " : "") + clock(totals.elapsed) : plural(totals.words, "word")),
      confidence != null && confidence < DOUBTFUL && h("span.badge", `doubtful: ${confidence}% sure`),
      Boolean(apply) && i > 0 && h("button", { onclick: () => apply(EDITS.join, start) }, "Join to the one above"),
      worksheet.texts.has(link) && h("p.statement", worksheet.texts.get(link)),
    );
  }

  const sections = lesson.segments.map((segment, i) => {
    const rows = Array.from({ length: endOf(lesson, i) - segment.start }, (_, n) => lineRow(segment.start + n, n === 0));
    const style = lesson.lineCount > LONG_TRANSCRIPT && `content-visibility:auto;contain-intrinsic-height:auto ${2.4 * rows.length}em`;
    return painted(h("section.segment", { style }, heading(segment, i), rows), segment.link, lesson.worksheet);
  });
  return arrowKeys(h("div.transcript", sections), ".line", "ArrowUp", "ArrowDown");
}
