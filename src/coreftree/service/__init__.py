"""The HTTP service: its routes, who may call them, and the processes that answer."""
