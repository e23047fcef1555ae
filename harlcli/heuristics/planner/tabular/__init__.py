"""Value iteration in a counted model, in which states share what an action does."""
