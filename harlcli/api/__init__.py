"""The operations behind the commands. `harlcli` re-exports them."""
