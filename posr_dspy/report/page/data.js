// The run's data. A link is spelt as in files: an item's id, "-1" off the list, "" for informal talk.

const run = JSON.parse(document.getElementById("run").textContent);
const wording = run.wording;
const OFF_LIST = "-1";
const INFORMAL = "";
const SILENCE = null;

const worksheets = new Map(
  Object.values(run.worksheets).map(({ key, name, items }) => [
    key,
    {
      key,
      name,
      title: name ? `${capital(wording.worksheet)} ${name}` : capital(wording.worksheet),
      texts: new Map(items),
      places: new Map(items.map(([id], place) => [id, place])),
    },
  ]),
);

const totalsFrom = (values) => Object.fromEntries(run.totals.map((name, i) => [name, values[i] ?? 0]));
const segmentFrom = ([start, link, at, confidence]) => ({ start, link, at, confidence });

const lessons = JSON.parse(document.getElementById("lessons").textContent).map((lesson, index) => ({
  ...lesson,
  index,
  // The worksheet has a filter of its own.
  tags: new Map(Object.entries(lesson.tags).filter(([name]) => name !== "problem_set")),
  worksheet: worksheets.get(lesson.worksheet),
  segments: lesson.segments.map((segment, i) => ({ ...segmentFrom(segment), totals: totalsFrom(lesson.totals[i]) })),
  beside: Object.entries(lesson.beside).map(([name, segments]) => [name, segments.map(segmentFrom)]),
}));

const isItem = (link) => link !== OFF_LIST && link !== INFORMAL && link !== SILENCE;

function titleOf(link) {
  if (isItem(link)) return `${capital(wording.item)} ${link}`;
  return link === SILENCE ? wording.silence : link === OFF_LIST ? wording.off_list : wording.informal;
}

/** Whether a segment only goes on with the one before it. Each off-list segment is another problem. */
const continues = (segments, i) => segments[i].link !== OFF_LIST && segments[i].link === segments[i - 1]?.link;

/** The lesson's rows of items.csv, by link. */
function timeUse(lesson) {
  const rows = new Map();
  const rowOf = (link) => rows.get(link) ?? rows.set(link, { visits: 0, ...totalsFrom([]) }).get(link);
  for (const id of lesson.worksheet.texts.keys()) rowOf(id);
  lesson.segments.forEach(({ link }) => isItem(link) && rowOf(link));
  [OFF_LIST, INFORMAL].forEach(rowOf);
  lesson.segments.forEach(({ link, totals }, i) => {
    const row = rowOf(link);
    row.visits += continues(lesson.segments, i) ? 0 : 1;
    for (const name of run.totals) row[name] += totals[name];
  });
  if (lesson.timed) {
    const elapsed = sum(lesson.silences.map(([from, to]) => to - from));
    const inside = sum(lesson.segments.map(({ totals }) => totals.silence));
    Object.assign(rowOf(SILENCE), { visits: lesson.silences.length, elapsed, silence: elapsed - inside });
  }
  return rows;
}

const rowsOf = (lesson) => (lesson.rows ??= timeUse(lesson));
const lengthOf = (lesson) => lesson.end - lesson.segments[0].at;
const isEstimated = (lesson) => lesson.segments.some(({ totals }) => totals.estimated);
const endOf = (lesson, i) => lesson.segments[i + 1]?.start ?? lesson.lineCount;

const loaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

/** The lesson's lines, as an array for each field. */
async function linesOf(lesson) {
  await loaded;
  const packed = atob(document.getElementById(`t${lesson.index}`).textContent);
  const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** The page's state lives in its address, so that Back and bookmarks work. */
function address(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value != null && value !== ""))}`;
}
