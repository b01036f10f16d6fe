import pytest

from ml.datasets.discovery import find_sources
from ml.datasets.errors import ResearchInputError
from tests.support.silhouettes import create_empty_files


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Parkinson/s1/GEIs/side_view/s1pat4lvl1-1_back/GEI14.jpg", "gait-it/s1 propulsive gei"),
        ("NORMAL/Normal/S07/skeletons/Side_View/s7normal-2/1.png", "gait-it/s7 normal skeleton"),
        ("Diplegic/s2/SEIs/side_view/s2pat1lvl2-1_front/full.jpg", "gait-it/s2 scissor sei"),
        ("hemiplegic/sub3/silhouettes/sub3pat2lvl1-1/0246.png", "gait-ist/sub3 spastic silhouette"),
        ("parkinsonian/sub1/GEIs/sub1pat4lvl1-1_back/GEI1.JPG", "gait-ist/sub1 propulsive gei"),
        ("B/001/cl-01/090/001-cl-01-090-050.png", "casia-b/001 in_coat silhouette"),
        ("010/fq01/143.png", "casia-c/010 fast_walk silhouette"),
        ("010/fb00/143.png", "casia-c/010 with_bag silhouette"),
        ("101_90_a-r0.5_01/101_90_a-r0.5_01_0007.png", "init/101 right_arm_half silhouette"),
        ("FullBody/110_90_fb_02_Seq_1.png", "init/110 full_body gei"),
    ],
)
def test_find_sources_recognizes_each_published_layout(tmp_path, path, expected):
    create_empty_files(tmp_path, path, ".DS_Store", "readme.txt", f"__MACOSX/{path}")
    (tmp_path / path).with_name("._1.png").touch()
    (source,) = find_sources(tmp_path)
    assert f"{source.subject_id} {source.label} {source.kind}" == expected
    assert list(source.paths) == [tmp_path / path]


def test_find_sources_shares_subject_ids_across_classes_in_the_generic_layout(tmp_path):
    create_empty_files(
        tmp_path / "extracted",
        "Limp/P1/a.MP4",
        "Limp/limp/P1/b.mov",
        "normal/p1/gei.png",
        "normal/P2/w/10.png",
        "normal/P2/w/9.png",
    )
    assert [
        (source.label, source.subject_id, source.kind, source.file_names)
        for source in find_sources(tmp_path)
    ] == [
        ("limp", "p1", "video", ("b.mov",)),
        ("limp", "p1", "video", ("a.MP4",)),
        ("normal", "p1", "images", ("gei.png",)),
        ("normal", "p2", "images", ("9.png", "10.png")),
    ]


@pytest.mark.parametrize(
    ("paths", "expected_message"),
    [
        (["a/1.png", "b/1.png"], "a has an unknown layout"),
        (["a/p/1.png", "b/p/w/x/1.png"], "x has an unknown layout"),
        (["010/fq01/1.png", "010/holiday/1.png"], "holiday does not match"),
        (["001.tar.gz"], "Extract .*001.tar.gz"),
        (["train/a/p/1.png", "test/a/q/1.png"], "already split"),
        (["notes.txt"], "contains no images"),
    ],
)
def test_find_sources_rejects_an_unknown_layout(tmp_path, paths, expected_message):
    with pytest.raises(ResearchInputError, match=expected_message):
        find_sources(create_empty_files(tmp_path, *paths))
