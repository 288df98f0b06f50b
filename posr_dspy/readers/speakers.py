"""Who is the tutor and who is a student."""

import re
from collections import Counter
from collections.abc import Sequence

from posr_dspy.core.errors import InputError
from posr_dspy.core.transcript import Role
from posr_dspy.readers.options import ReadOptions
from posr_dspy.readers.transcripts.draft import Turn

TUTOR_WORDS = frozenset(
    "tutor tutors teacher teachers instructor lecturer professor prof coach mentor facilitator educator "  # noqa: SIM905
    "mr mrs ms miss mx dr enseignant enseignante professeur lehrer lehrerin profesor profesora".split()
)
STUDENT_WORDS = frozenset(
    "student students learner learners pupil pupils tutee child children kid kids boy girl "  # noqa: SIM905
    "élève élèves étudiant étudiante schüler schülerin alumno alumna estudiante".split()
)


def role_in_label(label: str) -> Role | None:
    """The role that a label such as `Tutor Aspen`, `[STUDENT_0]`, `T` or `S2` states."""
    words = re.findall(r"[^\W\d_]+", label.casefold())
    if words == ["t"] or words[:2] == ["student", "teacher"]:
        return "tutor"
    if words in (["s"], ["ss"]) or STUDENT_WORDS.intersection(words):
        return "student"
    return "tutor" if TUTOR_WORDS.intersection(words) else None


def settle_speakers(turns: Sequence[Turn], options: ReadOptions, source: str) -> dict[str, str]:
    """Merge each person's names and give every turn its role. Returns what each role rests on."""
    aliases = {_key(alias): name for alias, name in options.aliases}
    spellings: dict[str, str] = {}
    names: dict[str | None, str | None] = {None: None}
    for label in dict.fromkeys(turn.speaker for turn in turns if turn.speaker is not None):
        name = " ".join(aliases.get(_key(label), label).split())
        names[label] = spellings.setdefault(_key(name), name) or None

    spoken: Counter[str] = Counter()
    found: dict[str, tuple[Role, str]] = {}
    for turn in turns:
        turn.speaker = names[turn.speaker]
        if turn.speaker:
            spoken[turn.speaker] += turn.text.count(" ") + 1
            if turn.role:
                found[turn.speaker] = turn.role, "the role column"
    chosen: dict[str, Role] = {
        **{_key(name): "student" for name in options.students},
        **{_key(name): "tutor" for name in options.tutors},
    }
    told = {name: chosen[_key(label)] for label, name in names.items() if label and _key(label) in chosen}
    for speaker in spoken:
        if role := chosen.get(_key(speaker)) or told.get(speaker):
            found[speaker] = role, "your option"
        elif speaker not in found and (role := role_in_label(speaker)):
            found[speaker] = role, "the label"

    others = [speaker for speaker, _ in spoken.most_common() if speaker not in found]
    if others and not any(role == "tutor" for role, _ in found.values()):
        if options.tutors:
            remedy = "See the speakers with `posr read`, and give --tutor once for each tutor"
            raise InputError.at(source, "no speaker has a name given with --tutor", remedy)
        found[others.pop(0)] = "tutor", "leading the talk"
    for speaker in others:
        found[speaker] = "student", "another being the tutor"
    for turn in turns:
        if turn.speaker and (turn.role is None or found[turn.speaker][1] == "your option"):
            turn.role = found[turn.speaker][0]
    return {speaker: found[speaker][1] for speaker in spoken}


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
