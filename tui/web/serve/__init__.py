"""The live app in a browser. `server.py` lets visitors in, `visits.py` watches them, and each gets a `visitor.py`."""
