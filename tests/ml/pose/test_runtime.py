"""The modules that inference on OpenVINO loads."""

import subprocess
import sys

import pytest


@pytest.mark.slow
def test_analyze_command_imports_neither_telemetry_nor_tensorflow(synthetic_video):
    script = f"""
import sys
from portal.cli.main import main
main(["analyze", {str(synthetic_video)!r}])
print([name for name, module in sys.modules.items() if module])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "Gait type: normal" in output
    assert "'openvino'" in output
    assert not any(name in output for name in ("telemetry", "'tensorflow", "'keras"))
