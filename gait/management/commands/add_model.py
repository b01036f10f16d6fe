"""The `add_model` command: register an experiment's network for advanced mode."""

import json
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import AuditAction, AuditEvent
from gait.models import TrainedModel
from ml.experiments.serialization import (
    CARD_FILE_NAME,
    LOAD_ERRORS,
    WEIGHTS_FILE_NAME,
    load_network,
)

_SUPPORTED_INPUT_FORMS = ("gei", "sei")
_MAX_NAME_LENGTH = 100


class Command(BaseCommand):
    help = "Register a network trained by `gait-portal experiment` for use in advanced mode."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "run_directory", type=Path, help="a subdirectory of the experiment's runs/ directory"
        )
        parser.add_argument("--name", help="display name (default: the architecture and datasets)")

    def handle(self, *args: Any, run_directory: Path, name: str | None, **options: Any) -> None:
        weights_path = run_directory / WEIGHTS_FILE_NAME
        try:
            # `parse_constant=int` raises on the NaN that a diverged run writes to its card.
            card = json.loads((run_directory / CARD_FILE_NAME).read_bytes(), parse_constant=int)
            network = load_network(card, weights_path)
            input_form = card["form"]
            classes = card["classes"]
            default_name = f"{network.name} on {', '.join(card['collections'])}"
        except LOAD_ERRORS as error:
            raise CommandError(f"Cannot load a network from {run_directory}: {error!r}") from error
        output_count = network.output.shape[-1]
        if input_form not in _SUPPORTED_INPUT_FORMS or len(classes) != output_count:
            raise CommandError(
                "Advanced mode requires a network trained on GEIs or SEIs with one output per "
                f"class; got form {input_form!r}, {len(classes)} classes and {output_count} outputs"
            )
        model = TrainedModel(
            name=(name or default_name)[:_MAX_NAME_LENGTH],
            kind=TrainedModel.Kind.PICTURES,
            state=TrainedModel.State.READY,
            card=card,
        )
        with weights_path.open("rb") as file:
            model.weights.save(WEIGHTS_FILE_NAME, File(file))
        AuditEvent.objects.create(action=AuditAction.CHANGE, what="add_model", about=model.pk)
        self.stdout.write(f"Added {model.name}.")
