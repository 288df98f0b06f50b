"""What can happen to one question. No message quotes a prompt, a reply or a server, which may echo both."""

from posr_dspy.core.errors import ModelError, PosrError


class ContextError(ModelError):
    """A prompt that is too long for the model."""


class ReplyError(ModelError):
    """A reply that is cut off, cannot be parsed, or names a line or item that does not exist."""


class UnansweredError(ModelError):
    """A request to which the batch files hold no reply."""


class AwaitingBatch(PosrError):
    """Not a failure: a request was put aside for a batch file, and the lesson waits for its reply."""
