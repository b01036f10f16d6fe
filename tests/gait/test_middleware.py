"""The strings by which the audit middleware matches requests exist in the URLconf."""

import pytest
from django.urls import URLResolver, get_resolver

from gait import middleware


def iterate_routes(patterns, namespace="", parent_route="/", parent_arguments=frozenset()):
    """Yield (view name, route, keyword argument names) for each of `patterns`, recursively."""
    for pattern in patterns:
        route = parent_route + str(pattern.pattern)
        arguments = parent_arguments | pattern.pattern.regex.groupindex.keys()
        if isinstance(pattern, URLResolver):
            child_namespace = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from iterate_routes(pattern.url_patterns, child_namespace, route, arguments)
        else:
            yield f"{namespace}{pattern.name}", route, arguments


@pytest.fixture(scope="module")
def routes():
    return list(iterate_routes(get_resolver().url_patterns))


@pytest.mark.parametrize("view_name", middleware.LIST_VIEW_NAMES + middleware.READ_ONLY_VIEW_NAMES)
def test_audited_view_name_resolves(routes, view_name):
    assert view_name in {name for name, _, _ in routes}


@pytest.mark.parametrize("argument", middleware.PATIENT_ID_QUERIES)
def test_audited_url_argument_exists(routes, argument):
    assert any(argument in arguments for _, _, arguments in routes)


@pytest.mark.parametrize("prefix", middleware.NON_ATOMIC_PATH_PREFIXES)
def test_non_atomic_path_prefix_exists(routes, prefix):
    assert any(route.startswith(prefix) for _, route, _ in routes)


def test_every_object_id_in_a_url_is_audited(routes):
    """A new `*_id` argument needs a query, unless its route also has an audited argument."""
    unaudited_arguments = {
        argument
        for view_name, _, arguments in routes
        if view_name.startswith(("gait:", "api:"))
        and arguments.isdisjoint(middleware.PATIENT_ID_QUERIES)
        for argument in arguments
        if argument.endswith("_id")
    }
    # A trained model belongs to no patient.
    assert unaudited_arguments == {"model_id"}
