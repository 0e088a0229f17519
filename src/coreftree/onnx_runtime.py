"""ONNX Runtime with its telemetry off. By default it keeps a device id and uploads events.

All code imports the runtime from here, so the switch is set in every process that uses it.
"""

import os

# The runtime reads this as it is imported. It then makes no id and starts no uploader.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# For a host program that imported the runtime first.
onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
