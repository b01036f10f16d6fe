from ml.training.splits import assign_folds, assign_holdout


def test_assign_folds_is_round_robin_over_unique_subjects():
    assert assign_folds("caacbd", 3) == {"c": 0, "a": 1, "b": 2, "d": 0}


def test_assign_holdout_selects_every_third_subject_of_each_label():
    labels = {index: {"even" if index % 2 == 0 else "odd"} for index in range(12)}
    roles = assign_holdout(labels, dict.fromkeys(labels), 3)
    assert [index for index, is_held_out in roles.items() if is_held_out] == [4, 5, 10, 11]


def test_assign_holdout_counts_existing_roles_without_changing_them():
    labels = {subject_id: {"normal"} for subject_id in "abc"}
    assert assign_holdout(labels, {"a": None, "b": None, "c": True}, 3) == {"a": False, "b": False}


def test_assign_holdout_stratifies_a_subject_by_the_rarest_label():
    labels = {"a": {"normal"}, "b": {"normal"}, "c": {"normal", "steppage"}}
    assert assign_holdout(labels, dict.fromkeys(labels), 3) == dict.fromkeys(labels, False)
