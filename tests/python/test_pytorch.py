"""Our network and loss against `msgcn.py`, with the same weights and the same batch."""

from types import SimpleNamespace

import msgcn
import pytest
import torch
from conftest import ours
from torch.nn.utils.rnn import pad_sequence

SMOOTHING = {"small": 0.05, "paper": 0.15}


@pytest.fixture(scope="module", params=["padded", "unpadded"])
def batch(request, weights):
    # Long enough for the paper's widest dilation, 512, to reach a real frame.
    longest = int(17.5 * msgcn.read_card(weights)["rate"])
    lengths = (longest, 150) if request.param == "padded" else (96, 96)
    found = {name: torch.tensor(array) for name, array in ours("batch", weights, *lengths).items()}

    def padded(name, filling):
        windows = [found[f"{name}/{index}"] for index in range(len(lengths))]
        return pad_sequence(windows, batch_first=True, padding_value=filling)

    # Our padding is zeros and theirs is not, so the two agree only if neither lets it in.
    return SimpleNamespace(
        ours=found,
        features=padded("features", 7),
        states=padded("states", 1).squeeze(2).long(),
        lengths=torch.tensor(lengths) if len(set(lengths)) > 1 else None,
        real=msgcn.real_frames(torch.tensor(lengths), max(lengths)),
    )


@pytest.mark.parametrize("mode", ["inference", "training"])
def test_every_stage_gives_the_same_log_probabilities(weights, batch, mode):
    with torch.no_grad():
        stages = msgcn.load(weights).train(mode == "training")(batch.features, batch.lengths)
    assert f"{mode}/{len(stages)}" not in batch.ours
    for index, logits in enumerate(stages):
        theirs = logits.log_softmax(1).permute(2, 0, 1)
        our_logs = batch.ours[f"{mode}/{index}"].view(theirs.shape)
        torch.testing.assert_close(our_logs[batch.real.T], theirs[batch.real.T], atol=3e-4, rtol=1e-5)


def test_each_loss_term_and_its_gradients_agree(weights, batch):
    network = msgcn.load(weights)
    stages = network(batch.features, batch.lengths)
    loss = msgcn.loss(stages, batch.states, batch.lengths)
    jumps = torch.stack(stages).log_softmax(2).diff().abs().amax((0, 2))
    assert jumps[batch.real[:, 1:]].max() > 4, "nothing is truncated"

    alone = batch.ours["cross_entropy"]
    for our_term, their_term in [
        (alone, loss.cross_entropy),
        (batch.ours["with_smoothing"] - alone, loss.smoothing),
        (batch.ours["with_ctc"] - alone, loss.ctc),
    ]:
        assert our_term.item() == pytest.approx(their_term.item(), rel=1e-4)

    names, parameters = zip(*network.named_parameters(), strict=True)
    for case, total in {
        "cross_entropy": loss.total(smoothing=0, ctc=0),
        "with_smoothing": loss.total(smoothing=1, ctc=0),
        "with_ctc": loss.total(smoothing=0, ctc=1),
        "preset": loss.total(smoothing=SMOOTHING[msgcn.read_card(weights)["training"]["preset"]]),
    }.items():
        assert batch.ours[case].item() == pytest.approx(total.item(), rel=1e-5)
        gradients = torch.autograd.grad(total, parameters, retain_graph=True)
        # A bias before a batch norm has no gradient but rounding.
        rounding = 1e-5 * torch.cat([gradient.flatten() for gradient in gradients]).norm()
        for name, theirs in zip(map(msgcn.stored_name, names), gradients, strict=True):
            error = msgcn.from_stored(name, batch.ours[f"{case}/{name}"], theirs.shape) - theirs
            # Rounding can flip a ReLU, which shows in its own channel, and faintly in the layers before.
            by_channel = error.reshape(len(error), -1).norm(dim=1).sort().values
            assert by_channel.norm() < 0.1 * theirs.norm() + rounding, f"{case}: {name}"
            assert by_channel[:-1].norm() < 0.02 * theirs.norm() + rounding, f"{case}: {name}"
