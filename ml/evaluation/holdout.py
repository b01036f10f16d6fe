"""The split of the public data's subjects into development and held-out subjects."""

# All subjects from other sites are development subjects too, because their false-positive findings
# were used to tune the intervals.
_DEVELOPMENT_SUBJECT_IDS = {
    *(f"koa-nm-{number:03}" for number in (1, 2, 5, 8, 11, 20, 23, 26)),
    *(f"koa-pd-{suffix}" for suffix in ("ml-001", "ml-004", "md-001", "md-005", "sv-001")),
    *(f"koa-koa-{stage}-{number:03}" for stage in ("el", "md", "sv") for number in range(1, 20, 3)),
    *(f"schreiber-{number}" for number in range(2014001, 2016000, 2)),
    "shida-SUB07",
}


def is_held_out(subject_id: str) -> bool:
    """Return whether the measures were developed without this subject's data.

    Only held-out subjects count toward an accuracy target.
    """
    return subject_id not in _DEVELOPMENT_SUBJECT_IDS and subject_id.startswith(
        ("koa-", "schreiber-", "shida-")
    )


def is_classifier_development_subject(subject_id: str) -> bool:
    """Return whether predictions for this subject guided the classifier's training configuration.

    That is true of every patient.
    """
    if subject_id.startswith(("koa-nm-", "schreiber-")):
        return subject_id in _DEVELOPMENT_SUBJECT_IDS
    return not subject_id.startswith("kth")
