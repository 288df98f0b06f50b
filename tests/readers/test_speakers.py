"""Roles, merged names and replaced names."""

import pytest

from posr_dspy.core.errors import InputError
from posr_dspy.readers import ReadOptions, read_transcript
from posr_dspy.readers.lessons import find_lessons

TALK = [
    ("Elm", "Hello"),
    ("Kim Rowan", "Today we will look at kites and their areas"),
    ("iPad (2)", "Okay"),
    ("ELM", "Yes"),
    (None, "Hm"),
]


def read(talk, **options):
    return read_transcript(
        [{"speaker": who, "text": text} for who, text in talk], ReadOptions(**options)
    ).lines


def roles(talk, **options):
    return {line.speaker: line.role for line in read(talk, **options)}


def test_whoever_leads_the_talk_is_the_tutor():
    assert roles(TALK) == {"Elm": "student", "Kim Rowan": "tutor", "iPad (2)": "student", None: None}


@pytest.mark.parametrize("label", ["T", "T 2", "TEACHER", "Rowan, Tutor", "Mrs. Rowan"])
def test_labels_outrank_the_amount_of_talk(label):
    assert roles([(label, "Go"), ("Elm", "I will say a great deal now")]) == {
        label: "tutor",
        "Elm": "student",
    }


def test_a_role_column_is_believed():
    rows = [
        {"name": "Elm", "role": "Learner", "text": "I talk a lot"},
        {"name": "Kim", "role": "coach", "text": "Yes"},
    ]
    assert [line.role for line in read_transcript(rows).lines] == ["student", "tutor"]


def test_roles_can_be_corrected_and_names_merged():
    found = roles(TALK, tutors=["elm"], aliases={"ipad (2)": "Elm"})
    assert found == {"Elm": "tutor", "Kim Rowan": "student", None: None}
    assert roles([("Tutor", "Yes"), ("Elm", "No")], students="tutor") == {"Tutor": "student", "Elm": "tutor"}


def test_a_tutor_who_never_speaks_is_an_error():
    with pytest.raises(InputError, match="--tutor"):
        roles(TALK, tutors=["Nobody"])


def test_names_are_replaced_in_the_talk_and_mathematics_is_not():
    talk = [
        ("Ms. Kim Rowan (she/her)", "Zoe, is WILL right? She will mark kim rowan's sheet: 3:4, room 2, a<b."),
        ("Zoë Ash | Period 3", "Thanks, Rowan. Ashamed of period 3, 李明同学."),
        ("WillOak7", "zoë and Oak"),
        ("李明", "Ask Fir"),
        ("iPad", "my iPad"),
    ]
    assert [(line.speaker, line.text) for line in read(talk, anonymize=True, aliases={"iPad": "Fir"})] == [
        ("Tutor A", "Student A, is Student B right? She will mark Tutor A's sheet: 3:4, room 2, a<b."),
        ("Student A", "Thanks, Tutor A. Ashamed of period 3, Student C 同学."),
        ("Student B", "Student A and Student B"),
        ("Student C", "Ask Student D"),
        ("Student D", "my iPad"),
    ]


def test_no_name_is_left_in_a_lessons_table_or_tags(save):
    header = "speaker,text,tutor,student_email,note\n"
    path = save(
        "a.csv", header + "Rowan,Hi Elm,Kim Rowan,elm.fir@example.org,\nElm,Hi Kim,Kim Rowan,,elm was late\n"
    )
    other = save("b.csv", header + "tutor,Hi,Kim Rowan,,\n")
    sources = find_lessons([path, other], save("sheet.txt", "1. Add."), ReadOptions(anonymize=True))
    first, second = (source.read() for source in sources)
    assert not any(name in first.model_dump_json().lower() for name in ("kim", "rowan", "elm", "fir"))
    assert first.tags["tutor"] == second.tags["tutor"]


def test_names_go_from_lessons_names_and_for_people_who_only_listen(save):
    meet = "Kites - Transcript\nAttendees\nKim Rowan, Elm Fir\nTranscript\nKim Rowan: Hello Elm\n"
    chat = "14:00:00 From Kim Rowan to Elm Fir(Direct Message):\n\tHello Elm\n"
    paths = [save("elmfir 2 March.txt", meet), save("monday.txt", chat)]
    sources = find_lessons(paths, save("sheet.txt", "1. Add."), ReadOptions(anonymize=True))
    assert sources[0].name.startswith("lesson-") and sources[1].name == "monday"
    assert [source.read().transcript.lines[0].text for source in sources] == ["Hello Person"] * 2


@pytest.mark.parametrize(
    ("name", "said", "left"),
    [
        ("Elm Fir", "@ElmFir, mail efir9@example.org", "@Student A, mail Person"),
        ("Sams iPad", "Sam?", "Student A?"),
        ("iPad (Elm/Ash)", "Ash, he is", "Student A, he is"),
        ("LiWei O'Neil", "Li, Ms O'Neil", "Student A, Ms Student A"),
        ("Elm | Algebra table 3", "the algebra table", "the algebra table"),
    ],
)
def test_names_as_people_type_them(name, said, left):
    assert read([("Tutor", said), (name, "Yes")], anonymize=True)[0].text == left


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Tutor: Kim Rowan\nStudent: Elm Fir\n\nTutor: Hello Elm\nStudent: Hello\n"),
        ("a.txt", "Participants: Kim Rowan, Elm Fir\nKim Rowan: Hello Elm\n"),
        ("a.txt", "14:00:00 From Kim Rowan to Elm Fir:\n\tHello Elm\n"),
        ("a.txt", '00:00:01\tKim:\tHello Elm\n00:00:02\tElm:\tReacted to "Hello Elm" with 👍\n'),
        ("a.csv", "role,text,Child\ntutor,Hello Elm,Elm\n"),
    ],
)
def test_people_named_outside_the_talk_are_replaced_in_it(save, name, text):
    assert read_transcript(save(name, text), ReadOptions(anonymize=True)).lines[0].text == "Hello Person"
