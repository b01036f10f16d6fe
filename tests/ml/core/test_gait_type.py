from ml.core.gait_type import GaitType


def test_get_associated_condition_with_simulated_evidence_is_none():
    gait_type = GaitType("spastic", {}, evidence="simulated")
    assert gait_type.needs_confirmation
    assert gait_type.get_associated_condition() is None


def test_get_associated_condition_with_acted_evidence_names_condition():
    assert "stroke" in GaitType("spastic", {}, evidence="acted").get_associated_condition()


def test_get_associated_condition_for_other_is_none():
    assert GaitType("other", {}, evidence="real").get_associated_condition() is None


def test_gait_type_serialization_keeps_stored_keys():
    stored = {
        "label": "uncertain",
        "probabilities": {"normal": 0.4, "spastic": 0.6},
        "side": "left",
        "doubt": "unfamiliar",
        "evidence": "simulated",
        "cycles": {"spastic": 2},
        "contributions": {"sei": {"weight": 1.0, "probabilities": {"normal": 0.4, "spastic": 0.6}}},
    }
    assert GaitType.from_dict(stored).to_dict() == stored
