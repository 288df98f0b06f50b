// The language tab: choosing two groups of segments, and showing the phrases that mark each.

const TOP_PHRASES = 10;

/** A passage for each visit to a problem, listed or not. */
function passagesOf(lesson) {
  const passages = [];
  lesson.segments.forEach(({ start, link, totals }, i) => {
    if (link === INFORMAL) return;
    if (!continues(lesson.segments, i)) passages.push({ lesson, link, start, elapsed: 0, words: 0 });
    const last = passages.at(-1);
    Object.assign(last, { end: endOf(lesson, i), elapsed: last.elapsed + totals.elapsed, words: last.words + totals.words });
  });
  return passages;
}

function quartiles(passages) {
  const size = Math.floor(passages.length / 4);
  const timed = passages.every(({ lesson }) => lesson.timed);
  const length = (passage) => (timed ? passage.elapsed : passage.words);
  const sorted = passages.toSorted((a, b) => length(a) - length(b));
  const amount = (passage) => (timed ? clock(passage.elapsed) : plural(passage.words, "word"));
  return [
    [`Longest quarter (${amount(sorted.at(-size))} or more)`, sorted.slice(-size)],
    [`Shortest quarter (${amount(sorted[size - 1])} or less)`, sorted.slice(0, size)],
  ];
}

function language(chosen, settings, choice) {
  const all = chosen.flatMap(passagesOf);
  const values = settings.group ? [...new Set(all.map(({ lesson }) => groupOf(lesson, settings.group)))].sort(naturally) : [];
  const byGroup = values.length > 1;
  const items = [...Map.groupBy(all.filter(({ link }) => isItem(link)), ({ lesson, link }) => `${lesson.worksheet.key}/${link}`)]
    .filter(([, passages]) => byGroup || passages.length >= 4)
    .sort(([, a], [, b]) => b.length - a.length);
  if (!byGroup && !items.length) {
    return h("p.card", `Comparing long discussions with short ones takes at least four on one ${wording.item}, and these ${wording.lesson}s have fewer.`);
  }

  const itemName = ([{ lesson, link }, ...others]) =>
    `${titleOf(link)}${worksheets.size > 1 ? ` of ${lesson.worksheet.name}` : ""} (${plural(others.length + 1, "segment")})`;
  const itemOptions = items.map(([key, passages]) => [key, itemName(passages)]);
  const item = choice("item", capital(wording.item), byGroup ? [["", `Every ${wording.item}`], ...itemOptions] : itemOptions);
  const speakers = choice("speakers", "Words of", [["tutor", `The ${wording.tutor}`], ["student", `${capital(wording.student)}s`], ["all", "Everyone"]]);
  const passages = new Map(items).get(item.value) ?? all;
  const controls = [item.control, chosen.some((lesson) => lesson.hasRoles) && speakers.control];

  let groups;
  if (byGroup) {
    const first = choice("first", "Compare", values.map((value) => [value, value]));
    const second = choice("second", "With", [["", "All the rest"], ...values.filter((value) => value !== first.value).map((value) => [value, value])]);
    const having = (test) => passages.filter(({ lesson }) => test(groupOf(lesson, settings.group)));
    groups = [
      [`${settings.group}: ${first.value}`, having((value) => value === first.value)],
      second.value
        ? [`${settings.group}: ${second.value}`, having((value) => value === second.value)]
        : ["All the rest", having((value) => value !== first.value)],
    ];
    controls.unshift(first.control, second.control);
  } else {
    groups = quartiles(passages);
  }

  const results = h("div.pair", { "aria-live": "polite" }, h("p.quiet", "Reading the transcripts…"));
  Promise.all(groups.map(([, members]) => countPhrases(members, speakers.value, () => results.isConnected))).then((counted) => {
    if (counted.includes(null)) return;
    fill(results, groups.map(([name], i) => phraseList(name, counted[i], counted[1 - i])));
  });
  const statement = item.value && passages[0].lesson.worksheet.texts.get(passages[0].link);
  return [
    h("section.card", h("div.controls", controls), Boolean(statement) && h("p.statement", statement), results),
    h(
      "p.note",
      "Phrases are pairs of words, with small words and numbers left out, ranked by the z-score of their log odds ratio (Monroe, Colaresi and Quinn, 2008). ",
      `Read them as leads, not findings: a high score can come from chance, or from which ${wording.item}s each group covered.`,
    ),
  ];
}

function phraseList(name, group, other) {
  const marked = markedPhrases(group, other).slice(0, TOP_PHRASES);
  const entries = marked.map(({ phrase, z, count: here, otherCount, text, lesson, line }) =>
    h(
      "li",
      h("div.phrase", h("b", phrase), h("span.quiet", `${count(here)} here, ${count(otherCount)} there`), h("span.z", `z ${z.toFixed(2)}`)),
      h("q", { dir: "auto" }, text), " ",
      h("a", { href: address({ lesson: lesson.name, line: line + 1 }), title: lesson.name }, "Open"),
    ),
  );
  return h(
    "section",
    h("h3", name, h("span.quiet", plural(group.size, "segment"))),
    entries.length ? h("ol.phrases", entries) : h("p.quiet", "No phrase recurs more here than in the other group."),
  );
}
