"""The default method, a file a step. Start reading at fitting.py."""
