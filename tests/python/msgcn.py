"""MS-GCN and its loss in PyTorch: an independent check of ours, and the speed benchmark's peer.

    network = load("model.safetensors")
    stages = network(features, lengths)
    loss(stages, states, lengths).total().backward()

`features` is `[windows, frames, joints * channels]`, `states` is `[windows, frames]`, and each stage is
logits, `[windows, states, frames]`. `lengths` are the real frames of each window, or None without padding.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor, nn

# Kinect v1's skeleton, in the SDK's order of joints. The hip centre is the root.
PARENTS = [None, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18]
JOINTS = len(PARENTS)
CHANNELS_PER_JOINT = {"paper": 6, "centred": 9}
BACKGROUND = 0

Card = dict[str, Any]


def adjacency() -> Tensor:
    """`[joints * 3, joints]`: what each joint hears from itself, its parent and its children."""
    edges = torch.zeros(JOINTS, 3, JOINTS)
    for joint, parent in enumerate(PARENTS):
        edges[joint, 0, joint] = 1
        if parent is not None:
            edges[joint, 1, parent] = edges[parent, 2, joint] = 1
    return (edges / edges.sum((1, 2), keepdim=True)).flatten(0, 1)


def real_frames(lengths: Tensor | None, frames: int) -> Tensor | None:
    return None if lengths is None else torch.arange(frames, device=lengths.device) < lengths[:, None]


def normalise(norm: nn.BatchNorm2d, x: Tensor, real: Tensor | None) -> Tensor:
    """On `[windows, channels, frames, joints]`. Padding is left out of the statistics, and comes out as 0."""
    if real is None:
        return norm(x)
    by_frame = x.transpose(1, 2)
    out = torch.zeros_like(by_frame)
    out[real] = norm(by_frame[real].unsqueeze(2)).squeeze(2)
    return out.transpose(1, 2)


class GraphConv(nn.Module):
    """On `[windows, channels, frames, joints]`, channels last in memory, where the permutes are free."""

    adjacency: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("adjacency", adjacency(), persistent=False)
        self.importance = nn.Parameter(torch.ones_like(self.adjacency))
        self.mix = nn.Conv2d(3 * inputs, outputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        windows, _, frames, _ = x.shape
        edges = (self.adjacency * self.importance).expand(windows * frames, -1, -1)
        heard = torch.bmm(edges, x.permute(0, 2, 3, 1).flatten(0, 1))
        return self.mix(heard.view(windows, frames, JOINTS, -1).permute(0, 3, 1, 2))


class Block(nn.Module):
    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.graph = GraphConv(channels, channels)
        self.graph_norm = nn.BatchNorm2d(channels)
        self.dilated = nn.Conv2d(channels, channels, (3, 1), padding=(dilation, 0), dilation=(dilation, 1))
        self.dilated_norm = nn.BatchNorm2d(channels)

    def forward(self, x: Tensor, real: Tensor | None) -> Tensor:
        y = normalise(self.graph_norm, self.graph(x), real).relu_()
        return x + normalise(self.dilated_norm, self.dilated(y), real).relu_()


class StGcn(nn.Module):
    """The encoder of `paper`."""

    def __init__(self, per_joint: int, channels: int, blocks: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm2d(JOINTS * per_joint)
        self.embed = nn.Conv2d(per_joint, channels, 1)
        self.blocks = nn.ModuleList(Block(channels, 2**index) for index in range(blocks))

    def forward(self, features: Tensor, real: Tensor | None) -> Tensor:
        x = normalise(self.norm, features.unsqueeze(2).permute(0, 3, 1, 2), real)
        x = self.embed(by_joint(x.squeeze(3).transpose(1, 2)))
        for block in self.blocks:
            x = block(x, real)
        return x.mean(3)


class MixOnce(nn.Module):
    """The encoder of `small`: one graph convolution, whose joints are flattened."""

    def __init__(self, per_joint: int, channels: int, joint_channels: int) -> None:
        super().__init__()
        self.graph = GraphConv(per_joint, joint_channels)
        self.flatten = nn.Linear(JOINTS * joint_channels, channels)

    def forward(self, features: Tensor, real: Tensor | None) -> Tensor:
        x = self.graph(by_joint(features)).relu_()
        return self.flatten(x.permute(0, 2, 3, 1).flatten(2)).transpose(1, 2)


def by_joint(features: Tensor) -> Tensor:
    return torch.unflatten(features, 2, (JOINTS, -1)).permute(0, 3, 1, 2)


class Residual(nn.Module):
    def __init__(self, channels: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.dilated = nn.Conv1d(channels, channels, 3, padding=dilation, dilation=dilation)
        self.pointwise = nn.Conv1d(channels, channels, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.dropout(self.pointwise(self.dilated(x).relu_()))


class Stage(nn.Module):
    def __init__(self, channels: int, layers: int, states: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Residual(channels, 2**index, dropout) for index in range(layers))
        self.to_states = nn.Conv1d(channels, states, 1)

    def forward(self, x: Tensor, real: Tensor | None) -> Tensor:
        x = x.contiguous()
        for layer in self.layers:
            x = layer(x if real is None else x * real[:, None])
        return self.to_states(x)


class Refinement(nn.Module):
    def __init__(self, channels: int, layers: int, states: int, dropout: float) -> None:
        super().__init__()
        self.from_states = nn.Conv1d(states, channels, 1)
        self.stage = Stage(channels, layers, states, dropout)

    def forward(self, logits: Tensor, real: Tensor | None) -> Tensor:
        return self.stage(self.from_states(logits.softmax(1)), real)


class MsGcn(nn.Module):
    """The network that a weights file's metadata describes, with PyTorch's starting weights."""

    def __init__(self, card: Card, dropout: float = 0.0) -> None:
        super().__init__()
        shape, per_joint = card["architecture"], CHANNELS_PER_JOINT[card["features"]]
        encoder, channels = shape["encoder"], shape["first_stage"]["channels"]
        self.states = 1 + (len(card["classes"]) + card["has_other_class"]) * card["phases"]
        self.features = JOINTS * per_joint
        self.encoder = (
            StGcn(per_joint, channels, encoder["blocks"])
            if encoder["kind"] == "st_gcn"
            else MixOnce(per_joint, channels, encoder["joint_channels"])
        )
        self.first = Stage(**shape["first_stage"], states=self.states, dropout=dropout)
        self.refinements = nn.ModuleList(
            Refinement(**shape["refinement"], states=self.states, dropout=dropout)
            for _ in range(shape["refinements"])
        )

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> list[Tensor]:
        real = real_frames(lengths, features.shape[1])
        stages = [self.first(self.encoder(features, real), real)]
        for refinement in self.refinements:
            stages.append(refinement(stages[-1], real))
        return stages


class Loss(NamedTuple):
    """Each term is summed over the stages."""

    cross_entropy: Tensor
    smoothing: Tensor
    ctc: Tensor

    def total(self, smoothing: float = 0.15, ctc: float = 0.0005) -> Tensor:
        """The defaults are the paper's."""
        return self.cross_entropy + smoothing * self.smoothing + ctc * self.ctc


def loss(stages: list[Tensor], states: Tensor, lengths: Tensor | None = None) -> Loss:
    """CTC's blank is background, its target is the order of the other states, and windows count alike."""
    count, (windows, frames) = len(stages), states.shape
    real = real_frames(lengths, frames)
    # The stages go through each operation together, as more windows.
    logs = torch.cat(stages).log_softmax(1)
    wanted = states if real is None else states.masked_fill(~real, -100)
    cross_entropy = F.nll_loss(logs, wanted.repeat(count, 1))

    jumps = (logs[:, :, 1:] - logs[:, :, :-1].detach()).square().clamp(max=4**2)
    smoothing = (jumps if real is None else jumps.transpose(1, 2)[real[:, 1:].repeat(count, 1)]).mean()

    starts = (wanted > BACKGROUND) & (wanted != F.pad(wanted[:, :-1], (1, 0)))
    ctc = F.ctc_loss(
        logs.permute(2, 0, 1),
        states[starts].repeat(count),
        (torch.full((windows,), frames) if lengths is None else lengths).repeat(count),
        starts.sum(1).repeat(count),
        blank=BACKGROUND,
        reduction="sum",
    )
    return Loss(count * cross_entropy, count * smoothing, ctc / windows)


def stored_name(name: str) -> str:
    """The weights file's name for an entry of `state_dict`."""
    layer, part = name.rsplit(".", 1)
    in_norm = {"weight": "scale", "bias": "shift", "running_mean": "mean", "running_var": "variance"}
    return f"{layer}.{in_norm[part] if layer.endswith('norm') else part}"


def from_stored(name: str, stored: Tensor, shape: torch.Size) -> Tensor:
    """The file has a convolution as `[taps * inputs, outputs]`, and a vector as a row."""
    if name.endswith(".weight"):
        outputs, inputs = shape[:2]
        stored = stored.view(-1, inputs, outputs).permute(2, 1, 0)
    return stored.reshape(shape)


def read_card(path: str | Path) -> Card:
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["skelseg"])


def load(path: str | Path, dropout: float = 0.0) -> MsGcn:
    """The network in a skelseg weights file."""
    network = MsGcn(read_card(path), dropout)
    with safe_open(path, "pt") as file:
        for name, tensor in network.state_dict().items():
            if not name.endswith("num_batches_tracked"):
                stored = stored_name(name)
                tensor.copy_(from_stored(stored, file.get_tensor(stored), tensor.shape))
    return network
