"""The review: every finding has a code, a subject, and a message that says what to do."""
