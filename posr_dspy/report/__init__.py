"""The HTML report: `payload` prepares one lesson, `write` joins many, and `page/` is what the browser runs."""
