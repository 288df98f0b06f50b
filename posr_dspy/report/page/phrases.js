// Log odds of two-word phrases, as in analysis/language.py and stats/log_odds.py.
// It runs here so that a reader can choose any problem or groups, at no cost to the run.

const IGNORED = new Set(run.ignored);

function phrasesIn(text) {
  const plain = text.replace(/\[[^\][]*\]/g, " ").toLowerCase().replaceAll("’", "'");
  const kept = (plain.match(/[\p{L}\p{N}]+(?:'[\p{L}\p{N}]+)?/gu) ?? []).filter((word) => !IGNORED.has(word));
  return kept.slice(1).map((word, i) => `${kept[i]} ${word}`).filter((pair) => !/\p{Nd}/u.test(pair));
}

/** Counts the phrases in some {lesson, start, end} passages. Gives up, with null, once `wanted()` is false. */
async function countPhrases(passages, speakers, wanted) {
  const found = new Map();
  for (const [lesson, ofLesson] of Map.groupBy(passages, (passage) => passage.lesson)) {
    const lines = await linesOf(lesson);
    if (!wanted()) return null;
    for (const passage of ofLesson) {
      for (let line = passage.start; line < passage.end; line++) {
        if (speakers !== "all" && speakers !== (lesson.hasRoles ? lines.role[line] : "tutor")) continue;
        const text = lines.text[line];
        const misfit = Math.abs(text.trim().split(/\s+/).length - run.quotationWords);
        for (const phrase of phrasesIn(text)) {
          const entry = found.get(phrase) ?? found.set(phrase, { phrase, count: 0, spread: 0, misfit: Infinity }).get(phrase);
          entry.count++;
          if (entry.passage !== passage) Object.assign(entry, { passage, spread: entry.spread + 1 });
          if (misfit < entry.misfit) Object.assign(entry, { misfit, text, lesson, line });
        }
      }
    }
  }
  return { found, size: passages.length, total: sum([...found.values()].map(({ count }) => count)) };
}

/** The phrases that mark one group, by falling z-score. The prior is both groups' counts together. */
function markedPhrases(group, other) {
  if (!other.total) return [];
  const priorTotal = group.total + other.total;
  return [...group.found.values()]
    .filter(({ spread }) => spread >= Math.min(2, group.size))
    .map((entry) => {
      const otherCount = other.found.get(entry.phrase)?.count ?? 0;
      const prior = entry.count + otherCount;
      const [here, there] = [entry.count + prior, otherCount + prior];
      const logOdds = Math.log(here / (group.total + priorTotal - here)) - Math.log(there / (other.total + priorTotal - there));
      return { ...entry, otherCount, z: logOdds / Math.sqrt(1 / here + 1 / there) };
    })
    .filter(({ z }) => z > 0)
    .sort((a, b) => b.z - a.z || (a.phrase < b.phrase ? -1 : 1));
}
