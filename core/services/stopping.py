"""Tells requests that wait on purpose that the web server has been asked to stop."""

import threading

asked = threading.Event()
