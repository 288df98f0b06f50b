"""Mining tutors' messages for reusable explanations (Prihar, Moore and Heffernan, 2022), and its trial."""
