// Timelines, and the other marks that the lesson and the overview share.

/** Gives an element its link's colour. Kinds other than items also differ in pattern. */
function painted(element, link, worksheet) {
  const kind = isItem(link) ? "item" : link === SILENCE ? "silence" : link === OFF_LIST ? "off-list" : "informal";
  element.classList.add(kind);
  const place = worksheet?.places.get(link) ?? 0;
  if (isItem(link)) element.style.setProperty("--colour", run.palette[place % run.palette.length]);
  return element;
}

const markOf = (link) => (isItem(link) ? link : link === OFF_LIST ? "+" : "");
const chip = (link, worksheet) => painted(h("span.chip", { "aria-hidden": true }, markOf(link)), link, worksheet);
const moment = (lesson, at) => (lesson.timed ? clock(at) : `word ${count(at + 1)}`);

/** The segments as stretches of time, with the long silences cut out as stretches of their own. */
function bandsOf(lesson, segments) {
  const bands = [];
  segments.forEach(({ start, link, at }, i) => {
    const end = segments[i + 1]?.at ?? lesson.end;
    let from = at;
    for (const [quiet, resumed] of lesson.silences.filter(([, to]) => to > at && to <= end)) {
      bands.push({ start, link, from, to: quiet }, { start, link: SILENCE, from: quiet, to: resumed });
      from = resumed;
    }
    if (from < end || from === at) bands.push({ start, link, from, to: end });
  });
  return bands;
}

function placed(element, lesson, { from, to }, length = lengthOf(lesson)) {
  element.style.left = extent(from - lesson.segments[0].at, length);
  element.style.width = extent(to - from, length);
  return element;
}

/** One bar. `length` is the time that its whole width stands for; `attributes(band)` makes a band a control. */
function track(lesson, segments, length, tag, attributes) {
  const bands = bandsOf(lesson, segments).map((band) => {
    const title = `${titleOf(band.link)}, ${moment(lesson, band.from)} to ${moment(lesson, band.to)}`;
    const label = h(markOf(band.link).length > 1 ? "span.wide" : "span", markOf(band.link) || (band.link === SILENCE ? "silence" : ""));
    const element = h(`${tag}.band`, { title, "aria-label": title, tabindex: -1, ...attributes(band) }, label);
    return placed(painted(element, band.link, lesson.worksheet), lesson, band, length);
  });
  return h("div.track", bands);
}

/** Round numbers from `from` to `to`, in units of `unit`. */
function axis(from, to, unit, suffix) {
  const span = (to - from) / unit || 1;
  const power = 10 ** Math.floor(Math.log10(span / 6));
  const step = [1, 2, 5, 10].map((n) => n * power).find((n) => span / n <= 7 && n >= 0.1) ?? 0.1;
  const ticks = [];
  // A label at the very end would be cut off.
  for (let n = Math.max(0, Math.ceil(from / unit / step)); n * step * unit <= to - (to - from) / 16; n++) {
    const left = extent(n * step * unit - from, to - from);
    ticks.push(h("span", { style: `left:${left}` }, count(n * step), ticks.length ? "" : ` ${suffix}`));
  }
  return h("div.axis", { "aria-hidden": true }, ticks);
}

const timeAxis = (timed, from, to) => axis(from, to, timed ? MINUTE : 1, timed ? "min" : "words");

const partName = (link) => (isItem(link) ? `On the ${wording.worksheet}` : titleOf(link));

/** The time, or else the words, that went to all items together and to each other kind. */
function partsOf(chosen, timed) {
  const parts = new Map([["item", 0], [OFF_LIST, 0], [INFORMAL, 0], ...(timed ? [[SILENCE, 0]] : [])]);
  for (const lesson of chosen) {
    for (const [link, row] of rowsOf(lesson)) {
      const part = isItem(link) ? "item" : link;
      parts.set(part, parts.get(part) + (timed ? row.elapsed : row.words));
    }
  }
  return parts;
}

/** Where the time of some lessons went, which is also the key to the timelines. */
function split(chosen) {
  const timed = chosen.some((lesson) => lesson.timed);
  const parts = partsOf(chosen, timed);
  const whole = sum([...parts.values()]);
  const about = chosen.some(isEstimated) ? "≈ " : "";
  const tiles = [...parts].map(([link, amount]) =>
    h(
      "div.tile",
      h("dt", painted(h("span.chip", { "aria-hidden": true }, isItem(link) ? "#" : markOf(link)), link), partName(link)),
      h("dd", h("b", !amount ? "None" : timed ? about + duration(amount) : plural(amount, "word")), " ", amount > 0 && percent(amount, whole)),
    ),
  );
  return h("dl.tiles", tiles);
}

function badges(lesson) {
  const notes = [lesson.unsaved ? "unsaved changes" : lesson.corrected && "corrected", lesson.note];
  return notes.filter(Boolean).map((note) => h("span.badge", note));
}
