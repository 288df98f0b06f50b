// Changing a lesson's segments, and saving them as a labelled transcript.

/** Each edit takes the segments, a line and the index of its segment, and returns the new segments. */
const EDITS = {
  startHere: (segments, line, i) => segments.with(i, { ...segments[i], start: line }),
  endHere: (segments, line, i) => segments.with(i + 1, { ...segments[i + 1], start: line + 1 }),
  splitHere: (segments, line, i) => segments.toSpliced(i + 1, 0, { start: line, link: segments[i].link }),
  join: (segments, line, i) => segments.toSpliced(i, 1),
  relink: (link) => (segments, line, i) => segments.with(i, { start: segments[i].start, link }),
};

const segmentAt = (lesson, line) => lesson.segments.findLastIndex(({ start }) => start <= line);

function correct(lesson, lines, edit, line) {
  lesson.saved ??= lesson.segments;
  (lesson.undo ??= []).push(lesson.segments);
  const segments = edit(lesson.segments, line, segmentAt(lesson, line));
  adopt(lesson, measured(segments, lines));
}

function adopt(lesson, segments) {
  Object.assign(lesson, { segments, rows: null, unsaved: segments !== lesson.saved });
}

/** Sums the lines' shares as Tally.totals does. */
function measured(segments, lines) {
  const shares = totalsFrom(lines.tally);
  return segments.map((segment, i) => {
    const { start } = segment;
    const end = segments[i + 1]?.start ?? lines.text.length;
    const totals = totalsFrom(lines.tally.map((column) => sum(column.slice(start, end))));
    if (!continues(segments, i)) totals.turns += 1 - shares.turns[start];
    if (!segments[i + 1] || !continues(segments, i + 1)) totals.silence -= shares.silence[end - 1];
    return { ...segment, at: lines.at[start], totals };
  });
}

function labelsCsv(lesson, lines) {
  let number = 0;
  const labels = lesson.segments.flatMap(({ start, link }, i) =>
    Array(endOf(lesson, i) - start).fill([continues(lesson.segments, i) ? number : ++number, link]),
  );
  const known = (name, values) => (values.some((value) => value != null && value !== "") ? [[name, values]] : []);
  const columns = [
    ["lesson", labels.map(() => lesson.name)],
    ...known("problem_set", labels.map(() => lesson.worksheet.name)),
    ...known("speaker", lines.speaker),
    ...known("role", lines.role),
    ["text", lines.text],
    ...known("start", lines.start),
    ...known("end", lines.end),
    ["actual_segment", labels.map(([segment]) => segment)],
    ["actual_question_id", labels.map(([, link]) => link)],
  ];
  const rows = labels.map((_, line) => columns.map(([, values]) => csvCell(String(values[line] ?? ""))));
  return [columns.map(([name]) => name), ...rows].map((row) => `${row.join(",")}\r\n`).join("");
}

/** Keeps a spreadsheet from running the cell, as escape_cell in core/files.py does. */
function csvCell(text) {
  const safe = /^'*[=+\-@\t\r]/.test(text) && !/^-\d+(\.\d+)?$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function saveCorrections(lesson, lines) {
  const name = `${lesson.name.replaceAll("/", "_")}.csv`;
  // The byte order mark makes Excel read UTF-8.
  const file = new Blob(["\ufeff", labelsCsv(lesson, lines)], { type: "text/csv" });
  h("a", { href: URL.createObjectURL(file), download: name }).click();
  Object.assign(lesson, { saved: lesson.segments, unsaved: false, corrected: true });
  announce(
    "Downloaded ", h("code", name), ". To keep it, move it into the ", h("code", "corrections"),
    " folder beside this report, then run ", h("code", "posr report"), " on the report's folder.",
  );
}

addEventListener("beforeunload", (event) => lessons.some((lesson) => lesson.unsaved) && event.preventDefault());
