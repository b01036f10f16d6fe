import pytest

from portal.demo.clinic import activate_demo
from portal.errors import SetupError
from tests.factories import PatientFactory


def test_activate_demo_refuses_database_with_real_patient(db):
    PatientFactory()
    with pytest.raises(SetupError, match="real clinic"):
        activate_demo()
