"""The paper's two figures. They hold no text from any lesson."""

import io
from pathlib import Path
from typing import Any

from posr_dspy.analysis.explanations.classifier import Elbow
from posr_dspy.core.extras import require_extra
from posr_dspy.core.files import write_text


def require_plots() -> None:
    require_extra("plots", "Drawing the plots", "matplotlib")


def draw_plots(elbow: Elbow, folder: Path) -> None:
    """Write `elbow.svg` and `projection.svg`."""
    require_plots()
    from matplotlib.figure import Figure

    for name, draw in {"elbow": _draw_elbow, "projection": _draw_projection}.items():
        figure = Figure(figsize=(6.4, 4.2), layout="constrained")
        axes = figure.subplots()
        draw(axes, elbow)
        figure.legend(loc="outside upper center", ncols=3, frameon=False)
        image = io.StringIO()
        figure.savefig(image, format="svg", dpi=150)
        write_text(folder / f"{name}.svg", image.getvalue())


def _draw_elbow(axes: Any, elbow: Elbow) -> None:
    axes.plot(range(1, len(elbow.mistaken) + 1), elbow.mistaken, marker="o")
    axes.axvline(elbow.components, color="black", linestyle="--", label=f"chosen: {elbow.components}")
    axes.locator_params(integer=True)
    axes.set(xlabel="PCA components", ylabel="Tutor messages taken for explanations")


def _draw_projection(axes: Any, elbow: Elbow) -> None:
    for label, marker, rows in [
        ("tutor messages", "o", ~elbow.is_written),
        ("written explanations", "^", elbow.is_written),
    ]:
        # As pixels, a hundred thousand points make a file no larger than a thousand do.
        axes.scatter(
            *elbow.points[rows].T, s=10, alpha=0.5, lw=0, marker=marker, label=label, rasterized=True
        )
    axes.axvline(0, color="black", linestyle="--", label="boundary")
    axes.set(xlabel="Log odds of being a written explanation", ylabel="Main direction along the boundary")
