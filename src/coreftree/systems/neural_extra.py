"""The `neural` extra. Call `require` before importing a module that needs PyTorch."""

from __future__ import annotations

from importlib import import_module

from coreftree.errors import CoreftreeError


def require(user: str, package: str) -> None:
    """Refuse in clear words unless the `neural` extra is installed. `user` names what needs it."""
    try:
        import_module(package)
    except ImportError:
        raise CoreftreeError(
            f"{user} needs {package}, which is not installed",
            "Run: pip install 'coreftree[neural]'",
        ) from None
