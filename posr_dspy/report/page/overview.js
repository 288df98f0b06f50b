// The page for many lessons: its filters and tabs.

const TABS = [
  ["timelines", "Timelines", timelines],
  ["time", `Time per ${wording.item}`, distributions],
  ["coverage", "Coverage", coverage],
  ["groups", "Groups", groupTable],
  ...(run.summary ? [] : [["language", "Language", language]]),
];

function overviewView(state) {
  /** A labelled menu whose value lives in the address. The first option stands in for an unknown value. */
  function choice(name, label, options) {
    const value = options.some(([option]) => option === state[name]) ? state[name] : options[0][0];
    const onchange = ({ target }) => (location.hash = address({ ...state, [name]: target.value }));
    return { value, control: options.length > 1 && h("label", label, menu({ id: name, onchange }, options, value)) };
  }
  const named = (values) => [...new Set(values)].sort(naturally).map((value) => [value, value]);

  const sheets = [...worksheets.values()].sort((a, b) => naturally(a.name, b.name)).map(({ key, name }) => [key, name]);
  const sheet = choice("worksheet", capital(wording.worksheet), [["", "All"], ...(sheets.length > 1 ? sheets : [])]);
  const columns = named(lessons.flatMap((lesson) => [...lesson.tags.keys()]));
  const group = choice("group", "Group by", [["", "Nothing"], ...columns]);
  const only = choice("only", "Only", [["", "All"], ...(group.value ? named(lessons.map((lesson) => groupOf(lesson, group.value))) : [])]);
  const onchange = ({ target }) => (location.hash = address({ ...state, find: target.value }));
  const find = lessons.length > 10 && h("label", `Find a ${wording.lesson}`, h("input", { id: "find", type: "search", value: state.find, onchange }));
  const chosen = lessons.filter(
    (lesson) =>
      (!sheet.value || lesson.worksheet.key === sheet.value) &&
      (!only.value || groupOf(lesson, group.value) === only.value) &&
      lesson.name.toLowerCase().includes((state.find ?? "").trim().toLowerCase()),
  );

  const [tab, , chart] = TABS.find(([name]) => name === state.tab) ?? TABS[0];
  const timed = chosen.filter((lesson) => lesson.timed);
  const measures = Object.entries(MEASURES).filter(([name]) => timed.length || name === "words");
  const measure = choice("measure", "Measure", measures.map(([name, { name: text }]) => [name, text]));
  const measuring = chart === distributions || chart === coverage;
  const shown = measuring && measure.value !== "words" ? timed : chosen;

  const facts = [
    plural(lessons.length, wording.lesson),
    plural(worksheets.size, wording.worksheet),
    run.method && `segments found by ${run.method}`,
    run.summary && "summary without transcripts",
  ];
  const caveats = [
    timed.length > 0 && timed.length < chosen.length && `Minutes leave out ${plural(chosen.length - timed.length, wording.lesson)} without times.`,
    chosen.some(isEstimated) && `≈ Some times in ${plural(chosen.filter(isEstimated).length, wording.lesson)} are estimated from the number of words.`,
  ].filter(Boolean);
  const tabs = TABS.map(([name, text]) =>
    h("a", { id: `tab-${name}`, href: address({ ...state, tab: name }), "aria-current": name === tab && "page" }, text),
  );
  return h(
    "div",
    h("header.top", h("h1", { tabindex: -1 }, "How the time was used"), h("p.quiet", facts.filter(Boolean).join(" · "))),
    h("div.controls", sheet.control, group.control, only.control, find, measuring && measure.control),
    chosen.length === 0
      ? h("p.card", `There is no ${wording.lesson} to show.`)
      : [
          split(chosen),
          caveats.length > 0 && h("p.note", caveats.join(" ")),
          h("nav.tabs", tabs),
          chart(shown, { group: group.value, measure: measure.value }, choice),
        ],
  );
}

function failuresView() {
  if (!run.failures.length) return null;
  return h(
    "details.failures",
    h("summary", `${plural(run.failures.length, wording.lesson)} failed, and ${run.failures.length === 1 ? "is" : "are"} not in this report`),
    h("ul", run.failures.map(([name, reason]) => h("li", h("b", name), reason && `: ${reason}`))),
  );
}
