"""One report model, built from a case and rendered by every format."""
