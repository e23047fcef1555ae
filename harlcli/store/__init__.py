"""The only code that knows how run and sweep directories are laid out."""
