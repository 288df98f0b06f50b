"""Split a transcript into segments and link each to its worksheet problem, agenda item or slide.

Each name is imported on first use, so that `posr --help` and the pytest plugin load nothing heavy.
`__init__.pyi` is the list of names, for type checkers and for the loader alike.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
