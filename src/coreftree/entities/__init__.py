"""What a chain stands for: its name."""
