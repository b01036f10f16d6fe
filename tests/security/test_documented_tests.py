import re
from pathlib import Path

REPOSITORY_ROOT = Path(__file__).parents[2]


def test_security_docs_name_only_existing_tests():
    docs = (REPOSITORY_ROOT / "docs/security.md").read_text()
    documented_names = set(re.findall(r"`(test_\w+)`", docs))
    source = "".join(path.read_text() for path in (REPOSITORY_ROOT / "tests").rglob("test_*.py"))
    defined_names = set(re.findall(r"def (test_\w+)", source))
    assert len(documented_names) > 40
    assert documented_names - defined_names == set()
