"""`local`: the trained, offline default. Start at `module.py`."""
