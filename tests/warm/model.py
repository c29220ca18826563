"""The real model, loaded once in a process and run once for each input."""

import os
from functools import cache
from pathlib import Path


def share():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    load, sessions = onnxruntime.InferenceSession, {}

    def shared(path, *arguments, **options):
        stat = Path(path).stat()
        key = stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns  # A damaged copy is loaded anew.
        if key not in sessions:
            sessions[key] = _Session(load(path, *arguments, **options))
        return sessions[key]

    onnxruntime.InferenceSession = shared


class _Session:
    def __init__(self, real):
        self._real, self._outputs = real, {}
        self.get_inputs = cache(real.get_inputs)

    def run(self, names, feed):
        key = tuple((name, values.shape, values.tobytes()) for name, values in feed.items())
        outputs = self._outputs.get(key) or self._real.run(names, feed)
        if len(self._outputs) < 5000:  # About 300 MB.
            self._outputs[key] = outputs
        return [output.copy() for output in outputs]
