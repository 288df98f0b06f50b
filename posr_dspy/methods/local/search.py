"""How finely and how widely the model searches."""

from pydantic import BaseModel, Field


class Search(BaseModel, frozen=True):
    grain: float = Field(gt=0, le=10)
    """A usual segment's length, against the 32 captions of a usual problem. It scales every tolerance."""
    cuts_a_boundary: int = Field(ge=1, le=50)
    """Candidate boundaries kept for each one expected."""
    shortlist: int = Field(ge=1, le=50)
    """Items scored in full for each span."""
    order_share: float = Field(ge=0, le=1)
    """The say that the strict alignment has in the answer, beside the networks."""
    usual_line: int = Field(ge=1)
    longest_line: int = Field(ge=1)
    """In characters. A longer line is read in pieces of about the usual length."""

    @property
    def near(self) -> int:
        """A boundary this many lines off is as good as missed."""
        return max(1, round(3 * self.grain))
