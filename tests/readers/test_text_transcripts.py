"""Captions, chats and meeting tools' exports. Each case is a file and its (speaker, text, start, end)."""

import docx
import pytest

from posr_dspy.core.errors import InputError
from posr_dspy.readers import read_transcript
from tests.readers.documents import write_word

CASES = {
    "zoom.vtt": (
        "WEBVTT\n\n1\n00:00:02.100 --> 00:00:04.000\nMs. Rowan (she/her): Number 2: the kite.\n\n"
        "2\n00:00:04.000 --> 00:00:05.000\nelm's iphone: 3:5\n\n"
        "3\n00:00:06.000 --> 00:00:07.000\nThe thing to see is this: it is symmetric.\n\n"
        "4\n00:00:08.000 --> 00:00:09.000\nWill: 5\n\n5\n00:00:09.000 --> 00:00:09.500\n\n"
        "6\n00:00:10.000 --> 00:00:11.000\n7\n\n7\n00:00:11.000 --> 00:00:12.000\n14155550100: Hello?\n",
        [
            ("Ms. Rowan (she/her)", "Number 2: the kite.", 2.1, 4),
            ("elm's iphone", "3:5", 4, 5),
            (None, "The thing to see is this: it is symmetric.", 6, 7),
            ("Will", "5", 8, 9),
            (None, "7", 10, 11),
            ("14155550100", "Hello?", 11, 12),
        ],
    ),
    "teams.vtt": (
        'WEBVTT\n\nNOTE duration:"00:10:00"\n\nNOTE Confidence: 0.9\n\nabc/9-0\n'
        "00:00:03.000 --> 00:00:08.000\n"
        "<v Rowan, Kim>If p &lt; q &amp;\nq is 4</v>\n\nNOTE Confidence: 0.8\n\n"
        "abc/8-0\n00:00:02.500 --> 00:00:03.000\n<v Elm O&#39;Hara>Hint: no.</v>\n\n"
        "00:09.000 --> 00:10.000 line:0\n<v.loud Rowan, Kim>Ready?</v> <v Elm O&#39;Hara>Yes.</v>\n",
        [
            ("Elm O'Hara", "Hint: no.", 2.5, 3),
            ("Rowan, Kim", "If p < q & q is 4", 3, 8),
            ("Rowan, Kim", "Ready?", 9, 10),
            ("Elm O'Hara", "Yes.", 9, 10),
        ],
    ),
    "old teams.vtt": (
        "WEBVTT\n\n0:0:1.5 --> 0:0:12.50\n<v Rowan>Go.</v>\n\n0:12:13.500 --> 1:0:0.0\n<v Elm>Done.</v>\n",
        [("Rowan", "Go.", 1.005, 12.05), ("Elm", "Done.", 733.5, 3600)],
    ),
    "youtube.vtt": (
        "WEBVTT\nKind: captions\n\n00:00:00.000 --> 00:00:02.000 align:start\n \n"
        "add<00:00:01.000><c> two</c>\n\n"
        "00:00:02.000 --> 00:00:02.010\nadd two\n \n\n"
        "00:00:02.010 --> 00:00:04.000\nadd two\nadd<00:00:03.000><c> two</c>\n\n"
        "00:00:04.000 --> 00:00:04.010\nadd two\n \n\n00:00:04.010 --> 00:00:05.000\nadd two\n4\n\n"
        "00:00:05.000 --> 00:00:05.010\n \n \n\n00:00:09.000 --> 00:00:10.000\n \n4\n",
        [(None, "add two", 0, 2), (None, "add two", 2.01, 4), (None, "4", 4.01, 5), (None, "4", 9, 10)],
    ),
    "said twice.srt": (
        "1\n00:00:01,000 --> 00:00:02,000\nNo.\n\n2\n00:00:02,000 --> 00:00:03,000\nNo.\n",
        [(None, "No.", 1, 2), (None, "No.", 2, 3)],
    ),
    "mathematics.srt": (
        '1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<font color="red">Is a<b or c>d in {1, 2}?</font>\n'
        "2\n00:00:02,5 --> 00:00:03,000\n3\n\n\n3\n00:00:04.000 -> 00:00:05.000\n"
        "<b>Remember:</b> u<v and v>w, x<i>y\n\n"
        "4\n00:00:05,000 --> 00:00:06,000\nSo 2 --> 4\n\n5\n00:00:06,000 --> 00:00:07,000\nVolume: 12\n",
        [
            (None, "Is a<b or c>d in {1, 2}?", 1, 2),
            (None, "3", 2.5, 3),
            (None, "Remember: u<v and v>w, x<i>y", 4, 5),
            (None, "So 2 --> 4", 5, 6),
            (None, "Volume: 12", 6, 7),
        ],
    ),
    "two voices.srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n- TEACHER: Which?\n- STUDENT: The first.\n\n"
        "2\n00:00:03,000 --> 00:00:04,000\n[Music] and on\n\n3\n00:00:04,000 --> 00:00:05,000\n"
        "[SPEAKER_01]: Yes\n",
        [
            ("TEACHER", "Which?", 1, 2),
            ("STUDENT", "The first.", 1, 2),
            (None, "[Music] and on", 3, 4),
            ("SPEAKER_01", "Yes", 4, 5),
        ],
    ),
    "meet chat.sbv": (
        "0:00:01.000,0:00:04.000\nRowan: Try it\nHint: halve it\n\n0:00:05.000,0:00:08.000\nElm: 7,5\n",
        [("Rowan", "Try it Hint: halve it", 1, 4), ("Elm", "7,5", 5, 8)],
    ),
    "meet captions.srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n(Kim Rowan)\nGo on.\n\n2\n00:00:02,000 --> 00:00:03,000\n"
        "(Kim Rowan)\nYes.\n",
        [("Kim Rowan", "Go on.", 1, 2), ("Kim Rowan", "Yes.", 2, 3)],
    ),
    "whisper console.txt": (
        "[00:00.000 --> 00:04.000]  Take nine.\n[00:04.000 --> 00:05.500]  9\n",
        [(None, "Take nine.", 0, 4), (None, "9", 4, 5.5)],
    ),
    "zoom captions past midnight.txt": (
        "[Rowan] 23:59:50\n10:45 is when it leaves.\n\n[Elm [7B]] 00:00:10\n11:20\n\n[Rowan] 00:01:00\n"
        "Yes: good.\n",
        [
            ("Rowan", "10:45 is when it leaves.", 0, None),
            ("Elm [7B]", "11:20", 20, None),
            ("Rowan", "Yes: good.", 70, None),
        ],
    ),
    "zoom captions, new.txt": (
        "09:00:05 Rowan: Ready?\n09:00:09 Elm: Yes\n09:00:15 and me\n",
        [("Rowan", "Ready?", 0, None), ("Elm", "Yes", 4, None), (None, "and me", 10, None)],
    ),
    "zoom captions, name above.txt": (
        "Kim Rowan 14:00:05\nWe stop at 14:30\n\nElm 14:00:09\nFine.\n",
        [("Kim Rowan", "We stop at 14:30", 0, None), ("Elm", "Fine.", 4, None)],
    ),
    "zoom saved chat.txt": (
        "14:02:11 From Kim Rowan to Everyone:\n\tWhat is 3:6?\n"
        "14:02:30 From Elm To Kim Rowan(Direct Message):\n\t1:2\n\tI think\n"
        '14:02:35 From Ash to Everyone:\n\tReacted to "1:2" with 👍\n'
        '14:02:36 From Ash to Everyone:\n\tRemoved a 👍 reaction from "1:2"\n'
        '14:03:00 From Kim Rowan to Everyone:\n\tReplying to "1:2\n\tI think"\n\t\n\tRight\n',
        [
            ("Kim Rowan", "What is 3:6?", 0, None),
            ("Elm", "1:2 I think", 19, None),
            ("Kim Rowan", "Right", 49, None),
        ],
    ),
    "zoom old chat.txt": (
        "09:02:11\t From  Kim Rowan : go to 4: now\n09:02:30\t From  Elm   to   Kim Rowan(Privately) : ok\n",
        [("Kim Rowan", "go to 4: now", 0, None), ("Elm", "ok", 19, None)],
    ),
    "zoom dated chat.txt": (
        "2026-03-02 23:59:50 From Rowan to Everyone:\n\tBye\n\n2026-03-03 00:00:05 From Elm to Everyone:\n"
        "\tBye\n",
        [("Rowan", "Bye", 0, None), ("Elm", "Bye", 15, None)],
    ),
    "zoom recording chat.txt": (
        "00:01:10\tRowan:\tName: anything\n00:01:20\tElm:\tx = 2\n10:45 is my answer\n",
        [("Rowan", "Name: anything", 70, None), ("Elm", "x = 2 10:45 is my answer", 80, None)],
    ),
    "otter.txt": (
        "Kite lesson\nMon, Mar 2, 2026 2:00PM • 45:10\n\nSUMMARY KEYWORDS\nkite, angle\n\nSPEAKERS\n"
        "Rowan, Elm\n\n"
        "Rowan  0:02\nWe finish at 3:30\n\n0:09\nSorry?\n\nElm  1:00:01\n4:15\n\n"
        "Transcribed by https://otter.ai\n",
        [("Rowan", "We finish at 3:30", 2, None), (None, "Sorry?", 9, None), ("Elm", "4:15", 3601, None)],
    ),
    "rev.txt": (
        "Kim Rowan (00:02):\nStart.\n\nSpeaker 2 (01:10):\nDone.\n\n(01:30)\nAnd checked.\n",
        [
            ("Kim Rowan", "Start.", 2, None),
            ("Speaker 2", "Done.", 70, None),
            (None, "And checked.", 90, None),
        ],
    ),
    "meet.md": (
        "# 📝 Notes\n\nSummary: kites.\n\n* Rowan: will send a sheet\n\n# 📖 Transcript\n\nMar 2, 2026\n\n"
        "## Kites \\- Transcript\n\n"
        "### 00:00:04 {#00:00:04}\n\n**Kim Rowan:** Is 3\\*4\\*5 \\= 60?  \n**Elm \\- 7B:** Yes\\.  \n\n"
        "### **00:01:10**\n\n**Kim Rowan:** 2*3*4 next.\n\n### Transcription ended after 00:02:00\n\n"
        "*This editable transcript was computer generated and might contain errors.*\n",
        [
            ("Kim Rowan", "Is 3*4*5 = 60?", 4, None),
            ("Elm - 7B", "Yes.", None, None),
            ("Kim Rowan", "2*3*4 next.", 70, None),
        ],
    ),
    "meet.txt": (
        "Kites: set 2 - Transcript\nAttendees\nElm, Rowan\nTranscript\n"
        "This editable transcript was computer generated.\n"
        "Rowan: Go.\n00:05:00\n00:10:00\n\nElm: Done.\nRowan: Good.\n",
        [("Rowan", "Go.", 0, None), ("Elm", "Done.", 600, None), ("Rowan", "Good.", None, None)],
    ),
    "chat.txt": (
        "Date: 2 March\n\ntutor:what is it\nStudent: here\nAnswer: 12\nRadius: 4\n10:15\nx: 3\n"
        "Tutor: see https://example.org\nStudent: None\n",
        [
            ("tutor", "what is it", None, None),
            ("Student", "here Answer: 12 Radius: 4 10:15 x: 3", None, None),
            ("tutor", "see https://example.org", None, None),
            ("Student", "None", None, None),
        ],
    ),
    "names.txt": (
        "Rowan: Two ways\nMethod 1: draw\nMy advice is this: draw\nElm: ok\nAsh: me too\nRowan: 1. draw\n"
        "2. count\n",
        [
            ("Rowan", "Two ways Method 1: draw My advice is this: draw", None, None),
            ("Elm", "ok", None, None),
            ("Ash", "me too", None, None),
            ("Rowan", "1. draw 2. count", None, None),
        ],
    ),
    "initials.txt": (
        "T: How many?\nS1: 4\nS: 5\n",
        [("T", "How many?", None, None), ("S1", "4", None, None), ("S", "5", None, None)],
    ),
    "stamped.txt": (
        "[00:05] Tutor: Go\n[01:10] Student: 10:15\n10:15 I mean\n",
        [("Tutor", "Go", 5, None), ("Student", "10:15 10:15 I mean", 70, None)],
    ),
    "phone chat.txt": (
        "3/2/26, 2:02 PM - Rowan: Go\n3/2/26, 2:05 PM - Elm: Done\n",
        [("Rowan", "Go", 0, None), ("Elm", "Done", 180, None)],
    ),
    "twelve hours.txt": (
        "Rowan [12:59 PM]: Go\nElm [1:01 PM]: Done\n",
        [("Rowan", "Go", 0, None), ("Elm", "Done", 120, None)],
    ),
    "copied from a video.txt": (
        "0:00\nfirst we add\n0:04\nthen halve\n",
        [(None, "first we add", 0, None), (None, "then halve", 4, None)],
    ),
    "whisper.txt": (
        "Question 2 is the kite.\nHint: fold it.\nWe stop at 10:30\n5\n",
        [
            (None, text, None, None)
            for text in ["Question 2 is the kite.", "Hint: fold it.", "We stop at 10:30", "5"]
        ],
    ),
    "retyped otter.txt": (
        "Rowan  0:01\nIt takes  2:30\n\nElm 0:09\nOh\n\nRowan  0:12\nYes\n",
        [("Rowan", "It takes 2:30", 1, None), ("Elm", "Oh", 9, None), ("Rowan", "Yes", 12, None)],
    ),
    "early captions.txt": (
        "04:20:21 So.\n04:20:44 Then.\n",
        [(None, "So.", 0, None), (None, "Then.", 23, None)],
    ),
    "names above.txt": (
        "Tutor\nWhy?\n\nElm\n5\n\nTutor\nYes.\n",
        [("Tutor", "Why?", None, None), ("Elm", "5", None, None), ("Tutor", "Yes.", None, None)],
    ),
    "odd names.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nKim Rowan: Go\n\n00:02.000 --> 00:03.000\nelm@example.org: 4\n\n"
        "00:03.000 --> 00:04.000\nUnits matter: metres\n\n00:04.000 --> 00:05.000\nZoom user: 5\n\n"
        "00:05.000 --> 00:06.000\nKim Rowan: Yes\n",
        [
            ("Kim Rowan", "Go", 1, 2),
            ("elm@example.org", "4", 2, 3),
            (None, "Units matter: metres", 3, 4),
            ("Zoom user", "5", 4, 5),
            ("Kim Rowan", "Yes", 5, 6),
        ],
    ),
    "highlighted.srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n[SPEAKER_00]: <u>Go</u> on\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\n[SPEAKER_00]: Go <u>on</u>\n\n"
        "3\n00:00:03,000 --> 00:00:04,000\nPythagoras: use it\n\n"
        "4\n00:00:04,000 --> 00:00:05,000\n[SPEAKER_01]: 5\n",
        [("SPEAKER_00", "Go on", 1, 3), (None, "Pythagoras: use it", 3, 4), ("SPEAKER_01", "5", 4, 5)],
    ),
    "names taken out.txt": (
        "Go on.\n" * 8 + "[STUDENT_1] has it.\n[STUDENT_2] too.\n",
        [(None, text, None, None) for text in [*["Go on."] * 8, "[STUDENT_1] has it.", "[STUDENT_2] too."]],
    ),
    "am is a word.txt": (
        "00:00:05 So\n00:00:09 am I right?\n",
        [(None, "So", 5, None), (None, "am I right?", 9, None)],
    ),
    "faster whisper.txt": ("[0.00s -> 4.50s] Take nine.\n", [(None, "Take nine.", 0, 4.5)]),
    "dated teams.txt": (
        "Kites\nMarch 2, 2026, 2:00PM\n12m 9s\n\nRowan 0:03\nHello.\nAsh left the meeting\n\nElm 0:21\nOh\n",
        [("Rowan", "Hello. Ash left the meeting", 3, None), ("Elm", "Oh", 21, None)],
    ),
    "copied zoom chat.txt": (
        "From Rowan to Everyone 02:00 PM\nGo\nFrom Elm to Everyone 02:01 PM\n12\n"
        'From Rowan to Everyone 02:01 PM\nReacted to 12 with "👍"\n',
        [("Rowan", "Go", 0, None), ("Elm", "12", 60, None)],
    ),
    **{
        f"{name}.txt": (
            "".join(
                layout.format(*turn) for turn in [("Rowan", 1, "Go"), ("Elm", 4, "5"), ("Rowan", 9, "Yes")]
            ),
            [("Rowan", "Go", 1, None), ("Elm", "5", 4, None), ("Rowan", "Yes", 9, None)],
        )
        for name, layout in {
            "time then name": "00:00:0{1} - {0}\n  {2}\n\n",
            "name over time": "{0}\n00:0{1}\n{2}\n\n",
            "name colon time": "{0}: 00:00:0{1}\n{2}\n\n",
            "tabs without a header": "0:0{1}\t{0}\t{2}\n",
            "webex text": "0:0{1} : {0} : {2}\n",
            "name, time and text": "{0}  0:0{1}  {2}\n",
            "name, time and colon": "{0} 00:00:0{1}: {2}\n",
            "name colon minutes": "{0}: 00:0{1}\n{2}\n\n",
            "name over time, close": "{0}\n0:0{1}\n{2}\n",
            "time over name and text": "0:0{1}\n{0}: {2}\n\n",
            "at sign": "@0:0{1} - {0}\n{2}\n\n",
            "timecodes": "00;00;0{1};00\n{0}\n{2}\n\n",
            "listed with times": "- [0:0{1}] {0}: {2}\n",
        }.items()
    },
    **{
        f"{name}.txt": (
            "".join(
                layout.format(*turn)
                for turn in [("Rowan", 0, "Go"), ("Elm", 0, "5"), ("Rowan", 0, "So"), ("Elm", 2, "6")]
            ),
            [
                ("Rowan", "Go", 0, None),
                ("Elm", "5", 0, None),
                ("Rowan", "So", 0, None),
                ("Elm", "6", 120, None),
            ],
        )
        for name, layout in {
            "webex chat": "March 2, 2026    2:0{1} PM    from {0} to everyone:    {2}\n",
            "copied webex chat": "from {0} to everyone:    2:0{1} PM\n{2}\n",
            "copied meet chat": "{0}\n2:0{1} PM\n{2}\n",
            "german zoom chat": "14:0{1}:00 Von {0} an Alle:\n\t{2}\n",
            "hours and minutes": "[14:0{1}] {0}: {2}\n",
        }.items()
    },
    **{
        f"{name}.txt": (
            "Lesson 4: kites\nTeacher: Kim Rowan\nDate: 2 March\n\n"
            + "".join(
                layout.format(*turn)
                for turn in [("Tutor", 1, "Go"), ("Student", 2, "5"), ("Tutor", 3, "Yes")]
            ),
            [("Tutor", "Go", None, None), ("Student", "5", None, None), ("Tutor", "Yes", None, None)],
        )
        for name, layout in {"fields above": "{0}: {2}\n", "dashes": "{0} - {2}\n"}.items()
    },
    **{
        f"numbered turns {n}.txt": (
            "{}Rowan: Go\n{}Elm: I have\n12 left\n{}Rowan: Yes\n".format(*map(mark.format, (1, 2, 3))),
            [
                ("Rowan", "Go", None, None),
                ("Elm", "I have 12 left", None, None),
                ("Rowan", "Yes", None, None),
            ],
        )
        for n, mark in enumerate(["{}. ", "({}) ", "00{}\t", "{} ", "* "])
    },
    "webex.vtt": (
        'WEBVTT\n\n1 "" (0)\n00:00:01.000 --> 00:00:02.000\nHello?\n\n'
        '2 "Kim Rowan (she/her)" (40961)\n00:00:02.000 --> 00:00:03.000\nElm: your turn.\n\n'
        '3 "Elm"\n00:00:03.000 --> 00:00:04.000\nElm: 12\n',
        [(None, "Hello?", 1, 2), ("Kim Rowan (she/her)", "Elm: your turn.", 2, 3), ("Elm", "12", 3, 4)],
    ),
    "meet, two voices in a cue.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n(Kim Rowan)\nGo\non.\n-\n \n(Elm Fir)\nIs it\n\n"
        "00:02.000 --> 00:03.000\n(Elm Fir)\n12\n\n00:03.000 --> 00:04.000\n(Elm Fir)\nor 3\n\n"
        "00:04.000 --> 00:05.000\nhm\n",
        [
            ("Kim Rowan", "Go on.", 1, 2),
            ("Elm Fir", "Is it", 1, 2),
            ("Elm Fir", "12", 2, 3),
            ("Elm Fir", "or 3", 3, 4),
            (None, "hm", 4, 5),
        ],
    ),
    "cues by the clock.txt": (
        "14:00:03 --> 14:00:05\nRowan: Go\n\n14:00:09 --> 14:00:10\nElm: 5\n",
        [("Rowan", "Go", 0, 2), ("Elm", "5", 6, 7)],
    ),
    "seconds.txt": (
        "[0.00 - 4.50] SPEAKER_00: Go\n[4.50 - 6.00] SPEAKER_01: 4\n",
        [("SPEAKER_00", "Go", 0, 4.5), ("SPEAKER_01", "4", 4.5, 6)],
    ),
    "the class answers.txt": (
        "Class: 4 times 3 is twelve\nTeacher: Why?\nClass: Three fours\n",
        [
            ("Class", "4 times 3 is twelve", None, None),
            ("Teacher", "Why?", None, None),
            ("Class", "Three fours", None, None),
        ],
    ),
    "audacity.txt": ("0.000000\t4.500000\tGo\n", [(None, "Go", 0, 4.5)]),
    "copied from teams.txt": (
        "KR\n\nKim Rowan\n0 minutes 3 seconds0:03\nKim Rowan 0 minutes 3 seconds\nLook.\n"
        "EF\nElm Fir\n1 minute1:00\nElm Fir 1 minute\nIt takes 5 minutes\nElm Fir 1 hour 2 seconds\nDone\n",
        [
            ("Kim Rowan", "Look.", 3, None),
            ("Elm Fir", "It takes 5 minutes", 60, None),
            ("Elm Fir", "Done", 3602, None),
        ],
    ),
    "copied from youtube.txt": (
        "0:033 seconds12 is next\n1:001 minuteso\n1:061 minute, 6 secondshalve it\n",
        [(None, "12 is next", 3, None), (None, "so", 60, None), (None, "halve it", 66, None)],
    ),
    "copied from youtube, in rows.txt": (
        "0:03\n3 seconds\nadd\n0:11\n11 seconds\n5 seconds\n",
        [(None, "add", 3, None), (None, "5 seconds", 11, None)],
    ),
    "working in a chat.txt": (
        "Rowan: Find the start, end, time\nBase: 4\nA: 12\nB: 13\nElm: so\n10:15 -> 10:45\nRowan: And?\n"
        "Elm:\n10:15:00\n",
        [
            ("Rowan", "Find the start, end, time Base: 4 A: 12 B: 13", None, None),
            ("Elm", "so 10:15 -> 10:45", None, None),
            ("Rowan", "And?", None, None),
            ("Elm", "10:15:00", None, None),
        ],
    ),
    **{
        f"{name}.txt": (
            "".join(f"{speaker}: Yes\n" for speaker in speakers),
            [(speaker, "Yes", None, None) for speaker in speakers],
        )
        for name, speakers in {
            "names that are words": ["Rowan", "will", "Rowan", "So Young Park", "an tran", "Jo!"],
            "the whole class": ["Teacher", "Class", "Student 1", "All", "S?"],
        }.items()
    },
    "names where the voice changes.vtt": (
        "WEBVTT\n\n"
        + "".join(
            f"00:0{n}.000 --> 00:0{n}.500\n{text}\n\n"
            for n, text in enumerate(["Kim Rowan: Go", *["on"] * 8, "Elm Fir: 5"])
        ),
        [
            ("Kim Rowan", "Go", 0, 0.5),
            *((None, "on", n, n + 0.5) for n in range(1, 9)),
            ("Elm Fir", "5", 9, 9.5),
        ],
    ),
    "bars.txt": ("time|speaker|text\n0:03|Rowan|Go\n", [("Rowan", "Go", 3, None)]),
    "one line.txt": ("Rowan: Hello.", [("Rowan", "Hello.", None, None)]),
    "unicode text.txt": ("Speaker\tText\tStart\nRowan\tGo, now\t1.5\n", [("Rowan", "Go, now", 1.5, None)]),
}
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "padded": lambda text: ("\n" + text.replace("\n", " \n") + "\n\n").encode(),
}


def lines_of(path):
    return [(line.speaker, line.text, line.start, line.end) for line in read_transcript(path).lines]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", CASES)
def test_reads_as_exported(save, name, saved_as):
    text, expected = CASES[name]
    assert lines_of(save(name, SAVED_AS[saved_as](text))) == expected


def test_the_content_decides_and_not_the_ending(save):
    text, expected = CASES["zoom.vtt"]
    assert lines_of(save("zoom.txt", text)) == expected


def test_teams_in_word(tmp_path):
    paragraphs = [
        "Kites-Meeting Recording",
        "March 2, 2026, 2:00PM",
        "\nRowan, Kim started transcription",
        "\nRowan, Kim   0:03\nThe clock shows\n4:00",
        "\nElm (Guest)   1:02:05\nI started transcription",
        "\nRowan, Kim stopped transcription",
    ]
    assert lines_of(write_word(tmp_path / "teams.docx", paragraphs)) == [
        ("Rowan, Kim", "The clock shows 4:00", 3, None),
        ("Elm (Guest)", "I started transcription", 3725, None),
    ]


def test_older_teams_in_word(tmp_path):
    paragraphs = ["0:0:0.0 --> 0:0:3.70\nRowan, Kim\nStart.", "0:0:4.40 --> 0:0:6.180\nElm\n12"]
    assert lines_of(write_word(tmp_path / "teams.docx", paragraphs)) == [
        ("Rowan, Kim", "Start.", 0, 3.07),
        ("Elm", "12", 4.04, 6.18),
    ]


def test_a_table_in_word(tmp_path):
    document = docx.Document()
    document.add_heading("Observation 4")
    table = document.add_table(0, 3)
    for row in [
        ("Time", "Speaker", "Utterance"),
        ("0:05", "T", "Two lines\nof talk"),
        ("0:09", "S", '"Six", yes'),
    ]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(tmp_path / "notes.docx")
    assert lines_of(tmp_path / "notes.docx") == [
        ("T", "Two lines of talk", 5, None),
        ("S", '"Six", yes', 9, None),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.vtt", "", "empty"),
        ("blank.txt", " \n\n", "no talk"),
        ("header.vtt", "WEBVTT\n\n", "no talk"),
        ("other.vtt", "Some words that are no captions.\n", "no cues"),
        ("broken.srt", "1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n00:00:03,000 --> soon\nHo\n", "line 6"),
        ("sheet.txt", "Kites\n1. Find x.\n2. Find y.\n", "looks like a worksheet"),
        ("tasks.txt", "1. Simplify: x+x\n2. Solve: x=1\n3. Simplify: y+y\n", "looks like a worksheet"),
        ("page.vtt", "<!DOCTYPE html><p>Sign in</p>", "web page"),
        ("sound.txt", bytes(range(256)), "not a text file"),
        ("fake.docx", "Rowan: Hello", "Word document"),
        ("old.doc", "x", "Save it as .docx"),
        ("lesson.mp4", "x", "recording's transcript"),
    ],
)
def test_refusals_name_the_file_and_the_cause(save, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_transcript(save(name, content))
