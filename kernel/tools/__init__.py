"""One module for each tool: a function from a case and a command to an outcome, or a refusal."""
