"""Makes a student's vectors match a teacher's."""

from torch import Tensor


def distillation_loss(student: Tensor, teacher: Tensor) -> Tensor:
    """The mean squared Euclidean distance, which for unit vectors is 2 − 2·cosine.

    student, teacher: (batch, dimension).
    """
    return (student - teacher).square().sum(1).mean()
