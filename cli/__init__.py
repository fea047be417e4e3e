"""Commands, terminal output and reports."""
