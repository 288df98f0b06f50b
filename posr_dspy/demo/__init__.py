"""An invented tutoring lesson and its worksheet. No built-in program is trained on them."""

from pathlib import Path

LESSON = Path(__file__).parent / "lesson.vtt"
WORKSHEET = Path(__file__).parent / "worksheet.txt"
