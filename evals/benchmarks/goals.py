"""The project's goals for speed. Each function yields (what, goal, measured, whether it is met)."""

from evals.benchmarks.features import MANY, MOST, all_metrics, nltk_texttiling, run_command
from evals.benchmarks.timing import spell, time_call, time_command
from posr_dspy.programs.program import load_program
from tests.lm_server import LMServer
from tests.running.support import contents


def start_up(bench):
    case = bench.cases["usual"]
    seconds = min(time_command("--help").seconds for _ in range(3))
    yield "`posr --help`", "under 0.3 s", spell(seconds), seconds < 0.3
    seconds = min(time_command(*run_command(case)).seconds for _ in range(3))
    yield "One lesson from a cold start", "under 1.5 s", spell(seconds), seconds < 1.5


def peer(bench):
    ours = bench.on_workers(1).seconds
    # The 180 are the dev lessons twice over, so nltk is spared the second round.
    theirs = time_call(lambda: nltk_texttiling(bench.cases.dev)) * 180 / len(bench.cases.dev)
    measured = f"{theirs / ours:.1f} times ({spell(ours)} against {spell(theirs)})"
    yield "180 lessons on one worker, against nltk's TextTiling", "15 times", measured, theirs >= 15 * ours


def workers(bench):
    one, two = bench.on_workers(1).seconds, bench.on_workers(2).seconds
    same = contents(bench.workers_out(1)) == contents(bench.workers_out(2))
    measured = (
        f"{one / two:.2f} times ({spell(two)} against {spell(one)}), {'same' if same else 'other'} bytes"
    )
    yield f"Two workers against one, {MANY}", "1.7 times", measured, same and one >= 1.7 * two


def growth(bench):
    program = load_program()

    def seconds(size):
        (lesson,) = bench.cases[size].lessons
        return time_call(lambda: program(transcript=lesson.transcript, reference=lesson.reference), 1.5)

    for what, small, large in [("lines", "usual", "ten hours"), ("items", "50 items", "500 items")]:
        ratio = seconds(large) / seconds(small)
        yield f"Ten times the {what}, model alone", "at most 12 times", f"{ratio:.1f} times", ratio <= 12


def memory(bench):
    for name in ("run", "run --adapt"):
        megabytes = bench.command(name, MOST).megabytes
        yield f"`{name}` on {MOST}, all processes", "under 1 GB", f"{megabytes:.0f} MB", megabytes < 1000


def metrics(bench):
    seconds = time_call(lambda: all_metrics(bench.cases.dev), 1) / len(bench.cases.dev)
    yield "All metrics for a lesson", "under 2 ms", spell(seconds), seconds < 0.002


def slow_server(bench):
    with LMServer(delay=1) as server:
        options = [*server.options(), "--no-cache", "--workers", 16]
        seconds = time_command(*run_command(bench.cases["90 lessons"], *options)).seconds
    yield "`review` of 90 lessons, 1 s a call, 16 workers", "under 20 s", spell(seconds), seconds < 20


GOALS = {goal.__name__: goal for goal in (start_up, peer, workers, growth, memory, metrics, slow_server)}
