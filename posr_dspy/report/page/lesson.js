// One lesson: its timeline, its table, and the transcript beside the worksheet.

async function lessonView(lesson, back) {
  const lines = run.summary ? null : await linesOf(lesson);
  const { worksheet } = lesson;
  const view = h("div");
  const cursor = h("div.cursor", { hidden: true });
  let correcting = false;

  function goTo(line) {
    const row = lineElement(line);
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "center" });
  }

  /** Repeated presses go round the visits to one link. */
  let lastVisit = -1;
  function visit(link) {
    const starts = lesson.segments.filter((segment) => segment.link === link).map(({ start }) => start);
    goTo((lastVisit = starts[(starts.indexOf(lastVisit) + 1) % starts.length]));
  }

  let shownLine;
  function onLine(line) {
    shownLine = line;
    placed(cursor, lesson, { from: lines.at[line], to: lines.at[line] }).hidden = false;
    const { link } = lesson.segments[segmentAt(lesson, line)];
    const list = view.querySelector(".worksheet ol");
    [...list.children].forEach((entry, place) => entry.classList.toggle("current", place === worksheet.places.get(link)));
    const current = list.querySelector(".current");
    if (current) list.scrollTop = current.offsetTop - list.clientHeight / 4;
  }

  // The worksheet follows the reader down the transcript, once the line they chose is out of sight.
  onscroll = () => {
    const column = view.isConnected && view.querySelector(".transcript")?.getBoundingClientRect();
    const chosen = document.activeElement.closest(".line")?.getBoundingClientRect();
    if (!column || (chosen?.bottom > 0 && chosen.top < innerHeight)) return;
    const row = document.elementFromPoint(column.left + column.width / 2, 0.6 * innerHeight)?.closest(".line");
    if (row) onLine(Number(row.dataset.line));
  };

  function redraw(focusId) {
    const topOfLine = () => lineElement(shownLine)?.getBoundingClientRect().top ?? -scrollY;
    const before = topOfLine();
    draw();
    scrollBy(0, topOfLine() - before);
    if (shownLine != null) onLine(shownLine);
    document.getElementById(focusId).focus({ preventScroll: true });
  }

  function apply(edit, line, focusId = `line-${line + 1}`) {
    correct(lesson, lines, edit, line);
    redraw(focusId);
  }

  function actions() {
    const action = (id, text, act, attributes) =>
      h("button", { id, ...attributes, onclick: () => (act(), redraw(id)) }, text);
    const undo = () => lesson.undo?.length && adopt(lesson, lesson.undo.pop());
    return h(
      "div.actions",
      correcting && h("span.quiet", "Choose a line to move a boundary, or change a link in its heading."),
      correcting && action("undo", "Undo", undo, { "aria-disabled": String(!lesson.undo?.length) }),
      (correcting || Boolean(lesson.unsaved)) && action("save", "Save corrections", () => saveCorrections(lesson, lines), { class: "primary" }),
      action("correct", correcting ? "Done" : "Make corrections", () => (correcting = !correcting)),
    );
  }

  function draw() {
    const tags = [...lesson.tags].map(([name, value]) => `${name}: ${value}`);
    const length = lesson.timed ? duration(lengthOf(lesson)) : `${plural(lesson.end, "word")}, no times`;
    const covered = [...worksheet.texts.keys()].filter((id) => rowsOf(lesson).get(id).visits).length;
    const facts = [length, `${covered} of ${plural(worksheet.texts.size, wording.item)} discussed`, worksheet.name && worksheet.title, ...tags];
    fill(
      view,
      h("header.top", lessonNavigation(lesson, back), h("h1", { tabindex: -1 }, lesson.name, badges(lesson)), h("p.quiet", facts.filter(Boolean).join(" · "))),
      split([lesson]),
      h("section.card.timeline", h("div.heading", h("h2", "Timeline"), lines && actions()), lessonTimeline(lesson, lines, cursor, goTo)),
      h("section.card", h("h2", `${lesson.timed ? "Time" : "Talk"} on each ${wording.item}`), itemTable(lesson, lines && visit)),
      h(
        "div.beside",
        lines && h("section.card", h("h2", "Transcript"), transcriptView(lesson, lines, onLine, correcting && apply)),
        worksheetView(lesson, lines && visit),
      ),
    );
  }

  draw();
  return { view, goTo };
}

function lessonNavigation(lesson, back) {
  if (lessons.length === 1) return h("p.eyebrow", "How the time was used");
  const step = (other, text) => other && h("a", { href: address({ lesson: other.name }) }, text);
  return h(
    "nav.steps",
    h("a", { href: back }, `← All ${wording.lesson}s`),
    step(lessons[lesson.index - 1], "Previous"),
    step(lessons[lesson.index + 1], "Next"),
  );
}

function lessonTimeline(lesson, lines, cursor, goTo) {
  /** A click goes to the moment under the pointer, and Enter to the start of the band. */
  const control = ({ start, link, from, to }) => ({
    onclick(event) {
      if (!lines) return;
      const box = event.currentTarget.getBoundingClientRect();
      const share = event.detail ? Math.min((event.clientX - box.left) / box.width, 0.999) : 0;
      const time = link === SILENCE ? from : from + share * (to - from);
      goTo(time <= lines.at[start] ? start : lines.at.findLastIndex((at) => at <= time));
    },
  });
  const row = (name, bar) => [h("span.name", name), arrowKeys(h("div", { role: "group", "aria-label": name }, bar), "button", "ArrowLeft", "ArrowRight")];
  const bar = (segments) => track(lesson, segments, lengthOf(lesson), "button", control);

  const doubtful = doubtfulLines(lesson, lines);
  const atLine = (line) => lines?.at[line] ?? lesson.segments.find(({ start }) => start === line)?.at ?? lesson.end;
  const doubts = doubtful.flatMap((doubt, start) => {
    if (!doubt || doubtful[start - 1]) return [];
    const stretch = { from: atLine(start), to: atLine(doubtful.indexOf(false, start)) };
    const quiet = lesson.silences.find(([, to]) => to === stretch.to);
    const title = `Doubtful from ${moment(lesson, stretch.from)}`;
    const mark = h("button.doubt", { title, "aria-label": title, tabindex: -1, onclick: () => goTo(start) });
    return placed(mark, lesson, quiet ? { ...stretch, to: quiet[0] } : stretch);
  });
  return h(
    "div.tracks",
    lesson.beside.map(([name, segments]) => row(name, bar(segments))),
    row(lesson.corrected || lesson.unsaved ? "Corrected" : "Predicted", bar(lesson.segments)),
    doubts.length > 0 && row("Doubtful", h("div.doubts", doubts)),
    h("span"),
    h("div.ruler", timeAxis(lesson.timed, lesson.segments[0].at, lesson.end), cursor),
  );
}

function itemTable(lesson, visit) {
  const rows = [...rowsOf(lesson)];
  const size = (row) => (lesson.timed ? row.elapsed : row.words);
  // Informal talk and silences would dwarf the bars that matter.
  const hasBar = (link) => link !== INFORMAL && link !== SILENCE;
  const longest = most(rows.map(([link, row]) => (hasBar(link) ? size(row) : 0)));
  const total = Object.fromEntries(run.totals.map((name) => [name, sum(rows.map(([, row]) => row[name]))]));
  const time = (name) => (row) => row[name] > 0 && (row.estimated ? "≈ " : "") + clock(row[name]);
  const share = (name) => (row) => row.words > 0 && percent(row[name], row.words);
  const columns = [
    lesson.timed && ["Time", time("elapsed")],
    lesson.timed && ["Speech", time("speech")],
    total.silence > 0 && ["Silence", time("silence")],
    ["Visits", (row) => row !== total && count(row.visits)],
    ["Words", (row) => row.words > 0 && count(row.words)],
    ["Turns", (row) => row.turns > 0 && count(row.turns)],
    lesson.hasRoles && [capital(wording.tutor), share("tutor")],
    lesson.hasRoles && [`${capital(wording.student)}s`, share("student")],
  ].filter(Boolean);
  const cells = (row) => columns.map(([, cell]) => h("td.number", cell(row)));

  const body = rows.map(([link, row]) => {
    const name = visit && row.visits && link !== SILENCE ? h("button.link", { onclick: () => visit(link) }, titleOf(link)) : titleOf(link);
    const bar = painted(h("div.bar", { style: `width:${extent(size(row), longest)}` }), link, lesson.worksheet);
    return h(
      "tr",
      h("th", { scope: "row" }, chip(link, lesson.worksheet), name),
      h("td.snippet", lesson.worksheet.texts.get(link)?.slice(0, 200)),
      h("td.bars", row.visits ? hasBar(link) && bar : h("span.quiet", isItem(link) ? "not discussed" : "none")),
      cells(row),
    );
  });
  const notes = [
    lesson.timed
      ? `Time is speech and short pauses. A gap of over ${duration(run.longSilence * 1000)} is a long silence, and counts in no ${wording.item}'s time.`
      : "This transcript has no times, so talk is measured in words.",
    total.silence > 0 && "The Silence column shows where those gaps fell.",
    lesson.timed && (total.estimated ? "≈ marks times estimated from the number of words." : "All times are measured."),
    lesson.hasRoles && "Shares are of words.",
  ];
  const head = h("tr", h("th", capital(wording.item)), h("td.snippet"), h("td.bars"), columns.map(([name]) => h("th.number", name)));
  const foot = h("tr", h("th", { scope: "row" }, `Whole ${wording.lesson}`), h("td.snippet"), h("td.bars"), cells(total));
  return [
    h("div.scrolls", h("table.items", h("thead", head), h("tbody", body), h("tfoot", foot))),
    h("p.note", notes.filter(Boolean).join(" ")),
  ];
}

function worksheetView(lesson, visit) {
  const entries = [...lesson.worksheet.texts].map(([id, text]) => {
    const discussed = rowsOf(lesson).get(id).visits > 0;
    return h(
      "li",
      chip(id, lesson.worksheet),
      discussed && visit ? h("button.link", { onclick: () => visit(id) }, titleOf(id)) : h("b", titleOf(id)),
      !discussed && h("span.quiet", " not discussed"),
      h("p", { dir: "auto" }, text),
    );
  });
  return h("aside.card.worksheet", h("h2", capital(wording.worksheet)), h("ol", entries));
}
