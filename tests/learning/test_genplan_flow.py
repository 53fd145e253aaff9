"""The sampler against a toy distribution whose exact denoiser is found by enumeration."""

import pytest

torch = pytest.importorskip("torch")

from simulator.learning.genplan.flow import Corruption, Flow  # noqa: E402

SIZE = 3
SUPPORT = torch.tensor([[0, 0, 0], [1, 1, 1], [2, 1, 0], [0, 2, 2]])
CHANCES = torch.tensor([0.4, 0.3, 0.2, 0.1])
DRAWS = 4000


def flow_of(corruption):
    return Flow(corruption, (SIZE,), torch.Generator().manual_seed(0))


def exact_denoiser(corruption):
    def denoise(noisy, time):
        time = time[:, None, None]
        tokens = noisy[:, None, :, 0]
        as_noise = (tokens == SIZE).float() if corruption is Corruption.MASK else 1 / SIZE
        likelihood = time * (tokens == SUPPORT) + (1 - time) * as_noise
        posterior = CHANCES * likelihood.prod(-1) + 1e-12
        choices = torch.nn.functional.one_hot(SUPPORT, SIZE).float()
        return [torch.einsum("bs,skv->bkv", posterior, choices).log()]

    return denoise


def distance_from_truth(tokens):
    """Total variation distance."""
    shares = (tokens[:, None, :, 0] == SUPPORT).all(-1).float().mean(0)
    return float((shares - CHANCES).abs().sum() + 1 - shares.sum()) / 2


@pytest.mark.parametrize("corruption", Corruption)
@pytest.mark.parametrize("stir", [0.0, 0.1])
def test_the_chain_draws_from_the_distribution(corruption, stir):
    frames = flow_of(corruption).sample(exact_denoiser(corruption), DRAWS, 3, 100, stir=stir)
    assert distance_from_truth(frames[-1]) < 0.04


@pytest.mark.parametrize("corruption", Corruption)
def test_one_step_loses_what_ties_the_slots_together(corruption):
    frames = flow_of(corruption).sample(exact_denoiser(corruption), DRAWS, 3, 1)
    assert distance_from_truth(frames[-1]) > 0.5


@pytest.mark.parametrize("stir", [0.0, 1.0])
def test_masks_lift_at_the_pace_of_time_and_none_is_left(stir):
    denoise = exact_denoiser(Corruption.MASK)
    frames = flow_of(Corruption.MASK).sample(denoise, DRAWS, 3, 4, stir=stir)
    masked = (frames == SIZE).float().mean((1, 2, 3))
    assert masked.tolist() == pytest.approx([1, 0.75, 0.5, 0.25, 0], abs=0.02)
    assert masked[-1] == 0


@pytest.mark.parametrize(
    ("corruption", "changed"), [(Corruption.MASK, 0.7), (Corruption.UNIFORM, 0.7 * 2 / 3)]
)
def test_corruption_strikes_with_probability_one_minus_time(corruption, changed):
    clean = torch.zeros(DRAWS, 3, 1, dtype=torch.long)
    noisy = flow_of(corruption).corrupt(clean, torch.full((DRAWS,), 0.3))
    assert float((noisy != clean).float().mean()) == pytest.approx(changed, abs=0.02)
