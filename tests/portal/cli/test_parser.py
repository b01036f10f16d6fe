import inspect
from importlib import import_module

import pytest

from portal.cli.parser import build_parser


@pytest.mark.parametrize("height", ["1.7", "nan", "tall"])
def test_parser_rejects_invalid_height(capsys, height):
    with pytest.raises(SystemExit):
        build_parser().parse_args(["analyze", "walk.mov", "--height-cm", height])
    assert "argument --height-cm: " in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    "command_line",
    [
        "analyze walk.mov",
        "architectures",
        "backup out",
        "energy-images gei . --out out",
        "experiment compare . --out out",
        "norms .",
        "restore out",
        "serve",
        "train .",
        "validate .",
    ],
)
def test_parser_options_match_command_parameters(command_line, tmp_path, monkeypatch):
    (tmp_path / "videos").mkdir()
    (tmp_path / "videos/index.csv").touch()
    monkeypatch.chdir(tmp_path)
    options = vars(build_parser().parse_args(command_line.split()))
    module = import_module(f"portal.cli.commands.{options.pop('command')}".replace("-", "_"))
    inspect.signature(module.run_command).bind(**options)
