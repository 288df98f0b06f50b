// The transcript in segments, with the controls that correct them.

const DOUBTFUL = 70;

/** For each line, whether the method gave its link less than a DOUBTFUL per cent chance. */
function doubtfulLines(lesson, lines) {
  return lesson.segments.flatMap(({ start, confidence }, i) =>
    Array.from({ length: endOf(lesson, i) - start }, (_, n) =>
      // A segment that the reader made has no confidence, and is not in doubt.
      confidence != null && (lines?.confidence?.[start + n] ?? confidence) < DOUBTFUL,
    ),
  );
}

/** `apply(edit, line)` is given only while correcting. `onLine` hears which line has the focus. */
function transcriptView(lesson, lines, onLine, apply) {
  const doubtful = doubtfulLines(lesson, lines);
  const silenceAfter = totalsFrom(lines.tally).silence;
  const speakerOf = (line) => lines.speaker[line] ?? lines.role[line] ?? "";

  function lineRow(line, opens) {
    const row = h(
      "div.line",
      { id: `line-${line + 1}`, tabindex: -1, onfocus: () => select(row, line) },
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

  function heading({ start, link, totals, confidence }, i) {
    const { worksheet } = lesson;
    const choices = () => [...rowsOf(lesson).keys()].filter((choice) => choice !== SILENCE).map((choice) => [
      choice, titleOf(choice) + (worksheet.texts.get(choice) ? `: ${worksheet.texts.get(choice).slice(0, 45)}` : ""),
    ]);
    const onchange = ({ target }) => apply(EDITS.relink(target.value), start, target.id);
    return h(
      "header",
      chip(link, worksheet),
      apply ? menu({ id: `link-${start + 1}`, "aria-label": `Link of segment ${i + 1}`, onchange }, choices(), link) : h("h3", titleOf(link)),
      h("span.quiet", lesson.timed ? (totals.estimated ? "≈ " : "") + clock(totals.elapsed) : plural(totals.words, "word")),
      confidence != null && confidence < DOUBTFUL && h("span.badge", `doubtful: ${confidence}% sure`),
      Boolean(apply) && i > 0 && h("button", { onclick: () => apply(EDITS.join, start) }, "Join to the one above"),
      worksheet.texts.has(link) && h("p.statement", worksheet.texts.get(link)),
    );
  }

  const sections = lesson.segments.map((segment, i) => {
    const rows = Array.from({ length: endOf(lesson, i) - segment.start }, (_, n) => lineRow(segment.start + n, n === 0));
    return painted(h("section.segment", heading(segment, i), rows), segment.link, lesson.worksheet);
  });
  return arrowKeys(h("div.transcript", sections), ".line", "ArrowUp", "ArrowDown");
}
