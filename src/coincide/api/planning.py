"""Planning a study."""

from coincide.api.commands import command
from coincide.data.dataset import Source
from coincide.messages import Refusal
from coincide.methods.planning.sample_size import SampleSize, compute
from coincide.options.sample_size import SampleSizeOptions


@command(
    SampleSizeOptions,
    takes="nothing",
    shell=[
        "coincide sample-size --coefficient ac1 --expected 0.85 --proportions 0.8,0.2 --lower 0.7",
        "coincide sample-size --coefficient icc --agreement absolute --measure single --expected 0.8 --width 0.2",
    ],
)
def sample_size(data: Source, options: SampleSizeOptions) -> SampleSize:
    """How many units give an interval of a wanted width, or a lower limit above a wanted value?

    Say which coefficient you will report and what you expect it to be. The answer is the fewest units with which
    the default interval meets the goal in 80% of simulated studies, or in another share that you give as the assurance.

    Examples:
        >>> import coincide
        >>> plan = coincide.sample_size(coefficient="ac1", expected=0.85, proportions=[0.8, 0.2], lower=0.7)
        >>> plan.n_units
        130
    """
    if data is not None:
        raise Refusal("sample-size reads no data. Give its options by name, such as coefficient='ac1'.")
    return compute(options)
