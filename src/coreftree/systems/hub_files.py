"""One file of a model on the Hugging Face hub. No other code uses the network to load a model."""

from __future__ import annotations

from pathlib import Path
from threading import Lock

_SETTING = Lock()


def hub_file(repository: str, name: str, revision: str | None) -> Path:
    """Raises FileNotFoundError if there is none. A download shows its progress, and is kept if whole."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils import EntryNotFoundError, LocalEntryNotFoundError

    # The copy on disk comes first: loading then needs no network, and a new upload changes nothing.
    path = try_to_load_from_cache(repository, name, revision=revision)
    if path is None:
        # The client reads HF_HUB_DISABLE_TELEMETRY only when it is imported, which the host program may have
        # done already. That program gets its own choice back.
        with _SETTING:
            chosen, constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_TELEMETRY, True
            try:
                path = hf_hub_download(repository, name, revision=revision)
            except LocalEntryNotFoundError as error:
                # The client raises this for a refusal too, with the hub's answer as its cause.
                status = getattr(getattr(error.__cause__, "response", None), "status_code", None)
                cause = f"the hub answers with status {status}" if status else "the hub cannot be reached"
                raise ConnectionError(cause) from None
            except EntryNotFoundError:
                pass
            finally:
                constants.HF_HUB_DISABLE_TELEMETRY = chosen
    if not isinstance(path, str):
        raise FileNotFoundError(f"it has no {name}")
    return Path(path)
