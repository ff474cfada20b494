"""Prints the seconds that each training step takes in PyTorch, for the network in a skelseg weights file.

PYTHONPATH=tests/python python pytorch.py WEIGHTS DEVICE THREADS STEPS eager|compiled
"""

import json
import sys
import time

import msgcn
import torch
from torch import Tensor

WINDOWS = 4
HIDDEN = ("dilated.weight", "pointwise.weight", "flatten.weight")


def muon(weights: list[Tensor], velocities: list[Tensor], rate: float, decay: float) -> None:
    """PyTorch's own takes no convolutions. Matrices of one shape go through the products together."""
    gradients = [weight.grad for weight in weights if weight.grad is not None]
    torch._foreach_mul_(velocities, 0.95)
    torch._foreach_add_(velocities, gradients)
    aheads = torch._foreach_add(gradients, velocities, alpha=0.95)
    torch._foreach_mul_(weights, 1 - rate * decay)
    for shape in {weight.shape for weight in weights}:
        alike = [index for index, weight in enumerate(weights) if weight.shape == shape]
        x = torch.stack([aheads[index] for index in alike]).flatten(2)
        x /= x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
        for _ in range(3):
            gram = x @ x.mT
            x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
        step = rate * 0.2 * x.shape[2] ** 0.5
        torch._foreach_add_([weights[index] for index in alike], x.view(-1, *shape).unbind(), alpha=-step)


def main(path: str, device: str, threads: str, steps: str, mode: str) -> None:
    torch.set_num_threads(int(threads))
    is_paper = msgcn.read_card(path)["training"]["preset"] == "paper"
    frames, dropout, smoothing, decay = (512, 0.5, 0.15, 0.0) if is_paper else (128, 0.0, 0.05, 0.05)
    network = msgcn.load(path, dropout).to(device).train()
    hidden: list[Tensor] = []
    others: list[Tensor] = []
    for name, weight in network.named_parameters():
        (hidden if not is_paper and name.endswith(HIDDEN) else others).append(weight)
    velocities = [torch.zeros_like(weight) for weight in hidden]
    adam = torch.optim.AdamW(others, lr=0.0005, weight_decay=decay, fused=True)
    features = torch.randn(WINDOWS, frames, network.features, device=device)
    # About as many changes of state as real windows have.
    states = torch.randint(network.states, (WINDOWS, 8), device=device).repeat_interleave(frames // 8, 1)

    forward = torch.compile(network, disable=mode == "eager")

    def step() -> float:
        start = time.perf_counter()
        network.zero_grad()
        loss = msgcn.loss(forward(features), states).total(smoothing)
        loss.backward()
        adam.step()
        if hidden:
            with torch.no_grad():
                muon(hidden, velocities, 0.0005, decay)
        loss.item()
        return time.perf_counter() - start

    print(json.dumps([step() for _ in range(int(steps))]))


if __name__ == "__main__":
    main(*sys.argv[1:])
