"""What import-linter does not check: imports made only for type checking, and the names of classes."""

import ast
from collections import defaultdict
from pathlib import Path

import grimp
import networkx as nx

import coreftree


def test_no_modules_import_each_other_in_a_circle():
    imports = grimp.build_graph("coreftree", cache_dir=None)
    graph = nx.DiGraph({name: imports.find_modules_directly_imported_by(name) for name in imports.modules})
    circles = [sorted(group) for group in nx.strongly_connected_components(graph) if len(group) > 1]
    assert circles == []


def test_no_two_classes_share_a_name():
    """A private class is never seen outside its file, so it may."""
    root, homes = Path(coreftree.__file__).parent, defaultdict(list)
    for path in root.rglob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(root)))
    assert {name: paths for name, paths in homes.items() if paths[1:]} == {}
