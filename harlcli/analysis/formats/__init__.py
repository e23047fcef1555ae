"""The forms that a report takes. Each keeps users' text as text."""
