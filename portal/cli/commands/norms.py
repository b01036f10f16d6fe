"""`gait-portal norms`: derive the reference ranges from healthy adults, and print them as JSON."""

import json
from pathlib import Path

from ml.training.norms import derive_norms


def run_command(data_directory: Path) -> int:
    sections = []
    for section_name, norms in derive_norms(data_directory).items():
        # One norm per line, so that a diff shows which norms changed.
        lines = ",\n".join(f'"{key}": {json.dumps(norm)}' for key, norm in norms.items())
        sections.append(f'"{section_name}": {{\n{lines}\n}}')
    print("{" + ",\n".join(sections) + "}")
    return 0
