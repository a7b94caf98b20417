"""Cycles between files, which the layers contract in pyproject.toml does not see."""

from graphlib import TopologicalSorter

import grimp


def test_no_file_is_in_an_import_cycle():
    graph = grimp.build_graph("seedsort", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError, which lists the cycle
    assert order.index("seedsort.errors") < order.index("seedsort.cli")
