"""`gait-portal train`: pretrain, calibrate and test the gait classifier."""

import logging
from pathlib import Path

from portal.cli.tables import print_titled_table
from portal.errors import SetupError


def run_command(
    data_directory: Path, output_directory: Path | None, fold_count: int, step_count: int, seed: int
) -> int:
    from ml.classifier.serialization import save_classifier
    from ml.evaluation.classifier.card_tables import build_card_tables
    from ml.evaluation.classifier.model_card import (
        build_model_card,
        compute_typical_sei,
        load_external_examples,
        load_external_geis,
    )
    from ml.training.examples import load_training_examples
    from ml.training.pretraining import pretrain_classifier

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logger = logging.getLogger("ml")
    logger.setLevel(logging.INFO)
    # Do all file access that can fail before the training, which is slow.
    try:
        if output_directory:
            output_directory.mkdir(parents=True, exist_ok=True)
        logger.info("Loading the data sets and tracking the videos")
        examples = load_training_examples(data_directory)
        external_examples = load_external_examples(data_directory)
        external_geis = load_external_geis(data_directory)
    except OSError as error:
        raise SetupError(f"{error}; see docs/training.md") from error

    result = pretrain_classifier(examples, fold_count=fold_count, step_count=step_count, seed=seed)
    logger.info("Evaluating on the external sites")
    hyperparameters = {"seed": seed, "steps": step_count, "folds": fold_count}
    card = hyperparameters | build_model_card(result, external_examples, external_geis)
    for title, rows in build_card_tables(card):
        print_titled_table(title, rows)
    if output_directory:
        save_classifier(result.classifier, output_directory, compute_typical_sei(examples), card)
        print(f"Saved in {output_directory}")
    return 0
