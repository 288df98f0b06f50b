// Shows whatever the address asks for.

if (!location.hash && run.groupBy) history.replaceState(null, "", address({ group: run.groupBy }));

let overviewAddress = "#";
let latest = 0;

async function show(event) {
  const turn = ++latest;
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const lesson = lessons.length === 1 ? lessons[0] : lessons.find(({ name }) => name === state.lesson);
  const { view, goTo } = lesson ? await lessonView(lesson, overviewAddress) : { view: overviewView(state) };
  if (turn !== latest) return;

  const focusId = document.activeElement?.id;
  fill(document.getElementById("view"), failuresView(), view);
  document.title = `${lesson ? `${lesson.name}: how` : "How"} the time was used`;
  if (!lesson) overviewAddress = address(state);
  // A changed filter keeps the focus; a new page starts at its heading.
  const kept = !lesson && focusId && document.getElementById(focusId);
  if (event) (kept || view.querySelector("h1")).focus({ preventScroll: true });
  if (event && !kept) scrollTo(0, 0);
  if (state.line) goTo?.(state.line - 1);
}

addEventListener("hashchange", show);
show();
