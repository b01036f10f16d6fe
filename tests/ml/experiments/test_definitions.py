import pytest

from ml.datasets.errors import ResearchInputError
from ml.experiments import trainer
from ml.experiments.config import ExperimentConfig
from ml.experiments.definitions import run_paper_b, run_paper_b_sweeps

pytestmark = pytest.mark.slow


def test_run_paper_b_resumes_to_the_result_of_an_uninterrupted_run(
    casia_directory, tmp_path, monkeypatch
):
    save_variables = trainer.save_variables

    def run_first_fold(output_name):
        config = ExperimentConfig(
            [casia_directory],
            tmp_path / output_name,
            architectures=["cnn6"],
            fold_count=2,
            max_fold_count=1,
            size_px=32,
            epoch_count=3,
        )
        return next(run_paper_b(config)).fold_results[0]

    def save_and_interrupt(*arguments):
        save_variables(*arguments)
        raise KeyboardInterrupt

    expected = run_first_fold("uninterrupted")
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "_CHECKPOINT_INTERVAL_S", 0)
        patch.setattr(trainer, "save_variables", save_and_interrupt)
        with pytest.raises(KeyboardInterrupt):
            run_first_fold("interrupted")
    assert list(tmp_path.glob("interrupted/runs/*/checkpoint.safetensors"))
    resumed = run_first_fold("interrupted")
    assert resumed.history == expected.history
    assert resumed.log_probabilities == expected.log_probabilities

    # A finished run is read from its result file, without building a network.
    monkeypatch.delattr(trainer, "build_network")
    assert run_first_fold("interrupted") == resumed


def test_run_paper_b_fails_on_missing_weights_before_reading_data(casia_directory, tmp_path):
    config = ExperimentConfig([casia_directory], tmp_path / "output", weights_directory=tmp_path)
    with pytest.raises(ResearchInputError, match="is missing"):
        next(run_paper_b(config))
    assert not config.output_directory.exists()


def test_run_paper_b_sweeps_shares_the_baseline_and_always_splits_by_subject(
    casia_directory, tmp_path, monkeypatch
):
    monkeypatch.setattr(trainer.Trainer, "run_fold", lambda *_, save_model: None)
    config = ExperimentConfig(
        [casia_directory], tmp_path / "output", size_px=32, fold_count=2, split_unit="frame"
    )
    results = list(run_paper_b_sweeps(config))
    assert [result.protocol for result in results] == ["by person", "by frame"] * 20
    assert len({result.training_config for result in results}) == 15
