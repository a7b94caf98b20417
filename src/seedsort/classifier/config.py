"""The default classifier's tunable constants. The label model's weights hold everything else."""

from dataclasses import dataclass, replace

MIN_POOLED_COUNT = 20
"""A stored vector is computed from at least this many unlabelled texts, so that it reveals none of them."""


@dataclass(frozen=True)
class Config:
    random_state: int = 0
    reports_validation: bool = True
    """If False, cross-validation runs only where the calibration needs it. Predictions are the same either way."""

    # Budgets, in distinct texts. docs/large-data.md describes them.
    max_embedded_count: int = 40_000
    """Up to this size a fit embeds every text. Of a larger corpus it embeds a sample, and the student continues."""
    embedded_sample_count: int = 18_000
    embedded_share: float = 0.08
    max_sample_count: int = 40_000
    """The sample grows with the categories, the labels and `embedded_share` of the file, up to this."""
    student_text_count: int = 100_000
    small_corpus_size: int = 3_000
    """Up to this size both encoders and the judge read every text."""
    judged_row_count: int = 3_000
    homophily_range: tuple[float, float] = (0.35, 0.65)
    """Over this range a larger corpus loses the judge and the second encoder."""
    uses_second_encoder: bool = True

    # Prototypes
    seed_weight: float = 0.7
    description_weight: float = 1.2
    parent_weight: float = 0.1
    against_weight: float = 0.2

    # The judge
    judged_pair_count: int = 4
    min_judged_logit: float = -4.5
    """A pair is not worth judging if the label model's first round gives it a lower log-probability or log-odds."""

    # The linear models
    prototype_weight: float = 12.0
    dropout: float = 0.5
    label_margin: float = 6.0
    """The hinge margin of a labelled row, if every row is labelled."""
    student_axis_count: int = 192


DEFAULTS = Config()


def reduce_budgets(config: Config) -> Config:
    """Return the configuration for `effort="fast"`, whose predictions use neither the encoders nor the judge."""
    return replace(
        config,
        max_embedded_count=7_000,
        embedded_sample_count=5_000,
        embedded_share=0,
        max_sample_count=20_000,
        student_text_count=30_000,
        small_corpus_size=0,
        judged_row_count=400,
        uses_second_encoder=False,
        student_axis_count=128,
    )
