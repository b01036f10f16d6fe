from ml.datasets.preprocessing import PreprocessingConfig, select_best_sources
from ml.experiments.config import ExperimentConfig, select_sources
from tests.support.silhouettes import create_empty_files


def test_from_options_maps_flags_and_applies_defaults(tmp_path):
    options = {"data": [tmp_path], "out": tmp_path, "folds": 3, "per": "walk"}
    expected = ExperimentConfig([tmp_path], tmp_path, fold_count=3, aggregation="walk")
    assert ExperimentConfig.from_options(options) == expected


def test_select_sources_excludes_gait_it_repeat_subjects_without_an_alias(tmp_path, capsys):
    paths = [f"Normal/s{number}/GEIs/side_view/w/1.jpg" for number in (3, 22, 23)]
    create_empty_files(tmp_path, *paths, "Normal/s3/GEIs/front_view/w/1.jpg")
    aliases = [("gait-it/s22", "gait-it/s3")]
    config = ExperimentConfig([tmp_path] * 2, tmp_path, subject_aliases=aliases)
    assert [source.subject_id for source in select_sources(config)] == ["gait-it/s3"] * 2
    assert "gait-it/s23" in capsys.readouterr().err


def test_select_sources_keeps_all_recordings_of_two_roots_with_one_name(tmp_path):
    roots = [
        create_empty_files(tmp_path / visit / "data", "a/p/w.mp4", "b/p/w.mp4") for visit in "12"
    ]
    sources = select_sources(ExperimentConfig(roots, tmp_path))
    assert len(select_best_sources(sources, PreprocessingConfig("gei", 64))) == 4
