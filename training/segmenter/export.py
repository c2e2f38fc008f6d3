"""Writes a checkpoint into the package: `python -m training.segmenter.export FOLDER`."""

from pathlib import Path

import click
import torch
from torch import Tensor, nn

import digitizer.perception
from training.segmenter.network import Segmenter

WEIGHTS = Path(digitizer.perception.__file__).with_name("segmenter.onnx")


class Shipped(nn.Module):
    def __init__(self, network: Segmenter) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.network(ink)
        return fine.sigmoid(), coarse


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def export(folder: Path) -> None:
    network = Segmenter()
    saved = torch.load(folder / "checkpoint.pt")
    network.load_state_dict(saved["average"])
    partial = WEIGHTS.with_suffix(".part")
    torch.onnx.export(
        Shipped(network).eval(),
        (torch.zeros(1, 3, 64, 64),),
        partial,
        input_names=["ink"],
        output_names=["fine", "coarse"],
        dynamic_axes={"ink": {2: "height", 3: "width"}},
        opset_version=13,
        dynamo=False,
    )
    partial.replace(WEIGHTS)
    click.echo(f"{WEIGHTS} holds the weights after {saved['steps']} steps")


if __name__ == "__main__":
    export()
