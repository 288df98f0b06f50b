"""Learning the weights of `local` from labelled lessons. Start at `train.py`."""
