from portal import zone_files


def test_resolve_system_zone_replaces_missing_alias(tmp_path, monkeypatch):
    (tmp_path / "Asia").mkdir()
    (tmp_path / "Asia/Kolkata").touch()
    monkeypatch.setattr(zone_files, "SYSTEM_ZONE_DIRECTORY", tmp_path)
    assert zone_files.resolve_system_zone("Asia/Calcutta") == "Asia/Kolkata"
    assert zone_files.resolve_system_zone("Asia/Kolkata") == "Asia/Kolkata"
