// Many lessons at once: distributions, the coverage map, timelines side by side and a table of groups.
// Each chart takes the lessons to show and the overview's settings.

const MEASURES = {
  elapsed: { name: "Time", unit: MINUTE, suffix: "min" },
  speech: { name: "Speech time", unit: MINUTE, suffix: "min" },
  words: { name: "Words", unit: 1, suffix: "words" },
};
const MOST_DOTS = 80;
const MOST_GROUPS = 8;

const groupOf = (lesson, column) => lesson.tags.get(column) ?? "(none)";
const lessonLink = (lesson) => h("a.lesson", { href: address({ lesson: lesson.name }), title: lesson.name }, lesson.name);

function visitAddress(lesson, link) {
  return address({ lesson: lesson.name, line: lesson.segments.find((segment) => segment.link === link).start + 1 });
}

/** A card for each worksheet, the most used first. */
function byWorksheet(chosen, draw) {
  const sheets = [...Map.groupBy(chosen, (lesson) => lesson.worksheet)].sort(
    ([a, ofA], [b, ofB]) => ofB.length - ofA.length || naturally(a.name, b.name),
  );
  const cards = h("div.cards");
  const card = ([worksheet, members]) =>
    h("section.card", h("h2", worksheet.title, h("span.quiet", plural(members.length, wording.lesson))), draw(worksheet, members));
  return [cards, paged(cards, sheets, 8, card)];
}

/** The lessons in order of their group, each with the heading that goes above it, if any. */
function underHeadings(members, column) {
  if (!column) return members.map((lesson) => [lesson, null]);
  return [...Map.groupBy(members, (lesson) => groupOf(lesson, column))]
    .sort(([a], [b]) => naturally(a, b))
    .flatMap(([value, group]) => group.map((lesson, i) => [lesson, i === 0 ? `${column}: ${value}` : null]));
}

function quantile(sorted, share) {
  const place = (sorted.length - 1) * share;
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

function distributions(chosen, { group, measure }) {
  const { unit, suffix } = MEASURES[measure];
  const note = `Each dot is a ${wording.lesson} that discussed the ${wording.item}. The box holds the middle half, and the line is the median.`;
  return [h("p.note", note), byWorksheet(chosen, (worksheet, members) => {
    const everyGroup = [...Map.groupBy(members, (lesson) => group && groupOf(lesson, group))];
    const groups = everyGroup.sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_GROUPS).sort(([a], [b]) => naturally(a, b));
    const ids = [...worksheet.texts.keys()];
    const longest = most(members.map((lesson) => most(ids.map((id) => rowsOf(lesson).get(id)[measure]))));

    function row(id, [value, ofGroup], place) {
      const points = ofGroup.filter((lesson) => rowsOf(lesson).get(id).visits).map((lesson) => [lesson, rowsOf(lesson).get(id)[measure]]);
      const sorted = points.map(([, amount]) => amount).sort((a, b) => a - b);
      const span = (kind, from, to) =>
        h(`span.${kind}`, { style: `left:${extent(quantile(sorted, from), longest)};width:${extent(quantile(sorted, to) - quantile(sorted, from), longest)}` });
      const dot = ([lesson, amount], i) => {
        const title = `${lesson.name}: ${count(amount / unit)} ${suffix}`;
        const style = `left:${extent(amount, longest)};top:${[50, 32, 68][i % 3]}%`;
        return h("a.dot", { href: visitAddress(lesson, id), tabindex: -1, title, "aria-label": title, style });
      };
      const marks = sorted.length > 0 && [span("range", 0, 1), span("box", 0.25, 0.75), span("median", 0.5, 0.5), points.length <= MOST_DOTS && points.map(dot)];
      const plot = h("div.plot", marks);
      plot.style.setProperty("--colour", chip(id, worksheet).style.getPropertyValue("--colour"));
      return h(
        place ? "tr.continued" : "tr",
        place === 0 && h("th", { scope: "row", rowspan: groups.length, "aria-label": titleOf(id) }, chip(id, worksheet)),
        place === 0 && h("td.snippet", { rowspan: groups.length, title: worksheet.texts.get(id) }, worksheet.texts.get(id).slice(0, 200)),
        Boolean(group) && h("td.group", value),
        h("td.number", `${count(points.length)} of ${count(ofGroup.length)}`),
        h("td.number", sorted.length > 0 && (quantile(sorted, 0.5) / unit).toFixed(unit === 1 ? 0 : 1)),
        h("td.plots", plot),
      );
    }

    const head = h(
      "tr",
      h("th", "#"), h("td.snippet"), Boolean(group) && h("th", group),
      h("th.number", `${capital(wording.lesson)}s`), h("th.number", "Median"), h("td.plots", axis(0, longest, unit, suffix)),
    );
    const body = h("tbody");
    return [
      h("div.scrolls", h("table.spread", h("thead", head), body)),
      paged(body, ids, 60, (id) => groups.map((members, place) => row(id, members, place))),
      everyGroup.length > MOST_GROUPS && h("p.note", `These are the ${MOST_GROUPS} largest of ${everyGroup.length} groups. Choose any other under “Only”.`),
    ];
  })];
}

function coverage(chosen, { group, measure }) {
  const { unit, suffix } = MEASURES[measure];
  const note = `${MEASURES[measure].name} on each ${wording.item}${unit === 1 ? "" : ", in minutes"}. Darker is longer, and a dot was not discussed.`;
  return [h("p.note", note), byWorksheet(chosen, (worksheet, members) => {
    const ids = [...worksheet.texts.keys()];
    const discussed = (lesson, id) => rowsOf(lesson).get(id).visits > 0;
    // One very long discussion must not wash out the rest.
    const amounts = members.flatMap((lesson) => ids.map((id) => rowsOf(lesson).get(id)[measure])).filter(Boolean);
    const darkest = quantile(amounts.sort((a, b) => a - b), 0.95);

    function cell(lesson, id) {
      if (!discussed(lesson, id)) return h("td.quiet", { title: "not discussed" }, "·");
      const amount = rowsOf(lesson).get(id)[measure];
      const title = `${titleOf(id)}: ${count(amount / unit)} ${suffix}`;
      const text = amount < unit / 2 ? "<1" : count(Math.round(amount / unit));
      return h("td.heat", { style: `--heat:${Math.min(amount / darkest || 0, 1)}` }, h("a", { href: visitAddress(lesson, id), tabindex: -1, title }, text));
    }
    const row = ([lesson, heading]) => [
      ...(heading ? [h("tr", h("th.subheading", { colspan: ids.length + 2 }, heading))] : []),
      h("tr", h("th", { scope: "row" }, lessonLink(lesson)), ids.map((id) => cell(lesson, id)), h("td", count(ids.filter((id) => discussed(lesson, id)).length))),
    ];
    const head = h("tr", h("th", capital(wording.lesson)), ids.map((id) => h("th", { title: worksheet.texts.get(id) }, id)), h("th", "Covered"));
    const foot = h("tr", h("th", { scope: "row" }, "Discussed in"), ids.map((id) => h("td", percent(members.filter((lesson) => discussed(lesson, id)).length, members.length))));
    const body = h("tbody");
    return [h("div.scrolls", h("table.coverage", h("thead", head), body, h("tfoot", foot))), paged(body, underHeadings(members, group), 30, row)];
  })];
}

function timelines(chosen, { group }) {
  const timed = chosen.some((lesson) => lesson.timed);
  const longest = (kind) => most(chosen.filter((lesson) => lesson.timed === kind).map(lengthOf));
  const lengths = new Map([true, false].map((kind) => [kind, longest(kind)]));

  function row([lesson, heading]) {
    const control = ({ start }) => ({ href: address({ lesson: lesson.name, line: start + 1 }) });
    const name = h("span.name", lessonLink(lesson), badges(lesson), timed && !lesson.timed && h("span.badge", "in words"));
    return [...(heading ? [h("h3.subheading", heading)] : []), name, track(lesson, lesson.segments, lengths.get(lesson.timed), "a", control)];
  }
  function list(members, size) {
    const rows = h("div.tracks.many", h("span"), timeAxis(timed, 0, lengths.get(timed)));
    return [rows, paged(rows, underHeadings(members, group), size, row)];
  }
  const note = h("p.note", `Numbers are ${wording.item}s. Choose a name or a stretch to open that ${wording.lesson}.`);
  return [note, sharesWorksheets(chosen) ? byWorksheet(chosen, (_, members) => list(members, 30)) : h("section.card", list(chosen, 100))];
}

function groupTable(chosen, { group }) {
  const timed = chosen.some((lesson) => lesson.timed);
  const comparable = chosen.filter((lesson) => lesson.timed === timed);
  const [unit, suffix] = timed ? [MINUTE, "minutes"] : [1, "words"];
  const median = (values, scale = 1) => values.length > 0 && count(quantile(values.sort((a, b) => a - b), 0.5) / scale);
  const discussed = (lesson) => [...rowsOf(lesson)].filter(([link, row]) => isItem(link) && row.visits).map(([, row]) => row);

  function row([name, members]) {
    const parts = partsOf(members, timed);
    const said = (field) => sum(members.filter((lesson) => lesson.hasRoles).flatMap((lesson) => lesson.segments.map(({ totals }) => totals[field])));
    const cells = [
      count(members.length),
      median(members.map((lesson) => discussed(lesson).length)),
      median(members.flatMap(discussed).map((use) => (timed ? use.elapsed : use.words)), unit),
      said("words") > 0 && percent(said("student"), said("words")),
      ...[...parts.values()].map((amount) => percent(amount, sum([...parts.values()]))),
    ];
    return h("tr", h("th", { scope: "row" }, name), cells.map((cell) => h("td.number", cell)));
  }
  const columns = [
    `${capital(wording.lesson)}s`,
    `${capital(wording.item)}s covered`,
    `${capital(suffix)} per ${wording.item}`,
    `${capital(wording.student)}s' words`,
    ...[...partsOf([], timed).keys()].map(partName),
  ];
  const groups = Map.groupBy(comparable, (lesson) => (group ? groupOf(lesson, group) : lesson.worksheet.title));
  const head = h("tr", h("th", group || capital(wording.worksheet)), columns.map((name) => h("th.number", name)));
  const body = h("tbody");
  return [
    h("p.note", `${capital(wording.item)}s covered and ${suffix} per ${wording.item} are medians. The last columns are shares of all ${timed ? "time" : "words"}.`),
    h("section.card", h("div.scrolls", h("table.groups", h("thead", head), body)), paged(body, [...groups].sort(([a], [b]) => naturally(a, b)), 100, row)),
  ];
}

const sharesWorksheets = (chosen) => new Set(chosen.map((lesson) => lesson.worksheet)).size < chosen.length;
