"""The HTML report: `payload` prepares one lesson, `write` joins many, and `page/` runs in the browser."""
